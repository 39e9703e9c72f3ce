#pragma once

#include <mutex>

#include "app/core/command_line.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/labels/rows_by_file.hpp"

namespace hopscope {

/// The value of --labels. Throws UsageError without it.
std::string read_required_labels(const CommandLine& line);

/// The labels of --labels for many inputs, from one reading of the table. Any thread may call.
class LabelSource {
 public:
  LabelSource(const CommandLine& line, const std::vector<InputSpec>& inputs, KeptCells kept = KeptCells::all);

  /// Null without the option.
  LabelSnapshot of(const Input& input);

 private:
  const CommandLine& line_;
  KeptCells kept_;
  std::vector<std::string> recordings_;
  std::mutex mutex_;
  std::map<double, RowsByFile> by_rate_;  ///< A table may count in samples.
};

}  // namespace hopscope
