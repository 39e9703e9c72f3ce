#pragma once

#include <mutex>

#include "app/command_line.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/labels/recording_rows.hpp"

namespace hopscope {

/// The labels of --labels for many inputs, from one reading of the table. Any thread may call.
class LabelSource {
 public:
  LabelSource(const CommandLine& line, std::size_t inputs) : line_(line), is_shared_(inputs > 1) {}

  /// Null without the option.
  LabelSnapshot of(const Input& input);

 private:
  const CommandLine& line_;
  bool is_shared_;
  std::mutex mutex_;
  std::map<double, RowsByFile> by_rate_;  ///< A table may count in samples.
};

}  // namespace hopscope
