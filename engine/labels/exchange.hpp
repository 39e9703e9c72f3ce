#pragma once

#include <filesystem>
#include <functional>

#include "engine/labels/label.hpp"
#include "engine/source/placement.hpp"

namespace hopscope {

struct Input;

/// For --labels, in place of a file: those that are stored with the input.
constexpr const char* saved_labels_word = "saved";

enum class LabelFormat { audacity, raven, csv, textgrid, sigmf };
template <>
struct EnumNames<LabelFormat> {
  static constexpr std::array names{"audacity", "raven", "csv", "textgrid", "sigmf"};
};

/// Which of a table's other cells its labels keep.
enum class KeptCells {
  all,
  all_and_line,
  /// The file, the score, the verdict and the line. A detector's table may then be far larger, and keeps its own names
  /// whatever a review has made of them.
  of_detections,
};

struct LabelReading {
  std::string text_column;  ///< Overrides the guess at which column of a table holds the text.
  std::stop_token stop;
  /// Names for a table's columns from the left, in place of its own. An empty one changes nothing.
  std::vector<std::string> column_names = {};
  double rate_hz = 0;  ///< For a table that counts in samples.
  /// The recording's, for Hopscope's own files and for markers.
  std::optional<TimeBase> time_base = std::nullopt;
  double duration_s = 0;  ///< The recording's, if known. It tells seconds from other units that a table does not name.
  /// Which of the table's files the recording is, where its own name does not tell.
  std::string recording_name = {};
  KeptCells kept_cells = KeptCells::all;
};

/// A table whose columns the user must name.
struct UnknownColumns : FileError {
  UnknownColumns(std::string_view file, std::string_view cause)
      : FileError("read", file, cause, FileFault::unknown_columns) {}

  std::vector<std::string> header;             ///< Empty where it has none.
  std::vector<std::vector<std::string>> rows;  ///< The first few.
};

/// Reads any of the formats, or Hopscope's own, knowing it by its content.
/// Throws FileError naming the file, the line and the cause; or Cancelled.
LabelSet parse_labels(std::string_view bytes, const std::string& file_name, Warnings& warnings,
                      const LabelReading& reading = {});
/// Also takes a recording, and gives its markers or annotations.
LabelSet read_labels(const std::filesystem::path& path, Warnings& warnings, const LabelReading& reading = {});

/// The table of a file again, cell for cell, with further columns in place of any that it has of those names.
/// `cells_of_line` gives their cells, or nothing to leave that row out. Throws FileError or Cancelled.
using FurtherCells = std::function<std::optional<std::vector<std::string>>(int line)>;
std::string with_further_columns(const std::filesystem::path& path, const LabelReading& reading,
                                 const std::vector<std::string>& names, const FurtherCells& cells_of_line);

/// Throws UsageError where labels of so many files are to be written in a format that has no place for a file.
void check_holds_files(LabelFormat format, std::size_t files);

/// The input's SigMF metadata, with these labels as its annotations.
std::string format_annotations(LabelSet set, const Input& input);

/// For all formats but SigMF. Raven needs a number for an open side, and gets the end of the axis where that is known.
std::string format_labels(LabelSet set, LabelFormat format, const std::optional<FrequencyAxis>& axis,
                          Warnings& warnings);

}  // namespace hopscope
