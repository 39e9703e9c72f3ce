#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/platform/file.hpp"

namespace hopscope {

/// A running program whose output is read through a pipe. It is killed unless it has been waited for.
class Child {
 public:
  /// No shell sees the words. `side_output`, where there is one, is what the program knows as its stream number 3.
  Child(const std::vector<std::string>& words, const File& input, const File& errors,
        const File* side_output = nullptr);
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
  int process_id_ = 0;
  std::optional<File> output_;
};

}  // namespace hopscope
