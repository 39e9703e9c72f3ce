#pragma once

#include "app/core/command_line.hpp"
#include "engine/audio/input.hpp"
#include "engine/base/progress.hpp"

namespace hopscope {

/// The inputs of a command that makes one table of many, with folders replaced by their recordings.
class ManyInputs {
 public:
  /// Throws UsageError where there are none.
  ManyInputs(const CommandLine& line, const std::stop_token& stop);

  std::size_t size() const { return specs_.size(); }
  /// For the api::Call of the input that this thread works on.
  double like_calls() const;
  const std::vector<InputSpec>& specs() const { return specs_; }
  /// Throws FileError where writing there would replace one of them.
  void refuse_replacing(const std::filesystem::path& output) const;
  /// For a table: also where it would replace any other recording.
  void refuse_overwriting(const std::filesystem::path& output) const;

  /// `finish` gets each result in the inputs' order, on one thread. Short files are worked on side by side. An input
  /// that fails is reported, and the rest go on; if it is the only one, its error is thrown. Returns the exit status.
  using Finish = std::function<void()>;
  using Work = std::function<Finish(const Input& input, const Progress& progress)>;
  int run(const Work& work) const;

 private:
  Caller& caller_;
  std::vector<InputSpec> specs_;
  std::stop_token stop_;
  bool has_problems_ = false;
  bool had_folder_ = false;
};

}  // namespace hopscope
