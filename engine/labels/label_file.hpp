#pragma once

#include <functional>

#include "engine/labels/label_list.hpp"

/// Hopscope's own label file. docs/formats.md describes it.
namespace hopscope {

constexpr int label_file_version = 3;

struct LabelFile {
  LabelSnapshot list = std::make_shared<const LabelList>();
  /// Only in a file that stands in for one that could not be written or found: each label that differs between the two,
  /// as that other file has it. The label is null where that file lacks it.
  std::optional<std::vector<LabelEntry>> originals;
  LabelColumns original_columns = {};  ///< Likewise.

  /// In version 1, times count the stored samples at the header's rate. Later ones are true times.
  bool has_header_times = false;
  /// That true times assume. Unset for the recording's own.
  std::optional<double> time_expansion = std::nullopt;
  double center_hz = 0;    ///< That the frequencies of IQ assume.
  std::string owner = {};  ///< As Owner::text gives it. It is only written; Owner::named_in reads it.
};

/// Passes the text on in pieces, so that a long list takes little memory.
void write_label_file(const LabelFile& file, const std::function<void(std::string_view piece)>& write);

/// Labels without an id get one from their content, and those that are unchanged from `known` are shared with it.
/// Throws Cancelled, or FileError: with FileFault::damaged, and the
/// place, for a file that is not whole, and without it for one from a newer version.
LabelFile parse_label_file(std::string_view utf8, const std::string& file_name, const std::stop_token& stop = {},
                           const LabelList* known = nullptr);

}  // namespace hopscope
