#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/platform/file.hpp"

namespace hopscope {

/// A running program whose output is read through a pipe. It is killed unless it has been waited for.
class Child {
 public:
  /// The path by which a program can open the file that it is given as its input.
  static std::string path_of_input(const File& input);

  /// No shell sees the words. `side_output`, where there is one, is what the program knows as its stream number 3.
  Child(const std::vector<std::string>& words, const File& input, const File& errors,
        const File* side_output = nullptr);
  struct Allowance {
    std::int64_t processor_s = 0;
    std::int64_t memory_bytes = 0;  ///< Beyond what this program has.
  };
  /// A copy of this program, with only the calling thread, that does one thing and outputs its result. It is for a
  /// library that a damaged file can crash or hold up. It fails if it throws, or passes its allowance. Throws
  /// FileError. Windows cannot copy a program, and there this one does the work at once.
  Child(const std::function<std::string()>& work, const Allowance& allowance, const std::string& name);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// False where the program is not installed.
  bool has_started() const { return output_.has_value(); }
  /// Only once it has started.
  const File& output() const { return output_.value(); }
  /// Whether it succeeded.
  bool wait();

 private:
  int process_id_ = 0;  ///< On Windows, its handle.
  std::optional<File> output_;
};

}  // namespace hopscope
