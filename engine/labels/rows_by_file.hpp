#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "engine/labels/file_columns.hpp"

namespace hopscope {

/// Deals a table's rows out to the recordings that they are in. Any thread may call.
///
/// A row is a recording's if it names a file of that name, unless its folders point to another such file: among the
/// recordings, in the table's other rows, or on the disk. A table that names no files is for the recording that it is
/// itself named after, or else for each.
class RowsByFile {
 public:
  /// The paths of the recordings are absolute, where they exist.
  RowsByFile(LabelSet set, const std::filesystem::path& table, const std::vector<std::string>& recordings);

  /// How many different files the rows name, and the first of them.
  std::size_t files_named() const { return rows_of_files_.size(); }
  std::string first_file() const { return rows_of_files_.empty() ? "" : rows_of_files_.begin()->second.written_path; }
  /// Whether its rows are for each recording alike.
  bool is_for_each() const { return rows_of_files_.empty() && named_after_.empty(); }

  /// One of the recordings' rows, timed from its start. Throws FileError where it cannot be known which those are.
  LabelSet of(const std::string& recording) const;
  /// The same without a copy, for a recording that is asked for only once. No other thread may call meanwhile.
  LabelSet take(const std::string& recording);
  /// How many rows are none of the recordings'.
  std::size_t rows_of_others() const;

 private:
  struct NamedFile {
    std::string written_path;
    std::vector<std::size_t> rows;
  };

  LabelSet gather(const std::string& recording, const std::function<Label(std::size_t row)>& label_at) const;
  /// Those of the table's files that are this recording.
  std::vector<std::string> files_that_are(const std::string& recording) const;
  bool is_another_file(const std::string& file, const std::string& recording) const;

  LabelSet set_;
  std::string table_name_;
  std::size_t recording_count_;
  // These go by comparable paths and names.
  std::map<std::string, NamedFile> rows_of_files_;
  std::multimap<std::string, std::string> files_by_name_;
  std::multimap<std::string, std::string> recordings_by_name_;
  std::set<std::string> folders_;  ///< Of the table's files, each with its last slash.
  std::string named_after_;
  std::vector<std::size_t> rows_without_file_;
};

/// For a row whose times run on across files, as Raven's do. Returns false where it does not say where in its file it
/// is.
bool time_from_file_start(Label& label);

}  // namespace hopscope
