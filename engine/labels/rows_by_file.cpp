#include "engine/labels/rows_by_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "engine/platform/encoding.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

/// How many folders, counted up from the file, two paths have in common.
std::ptrdiff_t shared_folders(std::string_view a, std::string_view b) {
  const auto first = split(a, '/');
  const auto second = split(b, '/');
  return std::mismatch(first.rbegin() + 1, first.rend(), second.rbegin() + 1, second.rend()).first - first.rbegin() - 1;
}

std::ptrdiff_t folder_count(std::string_view path) { return std::ranges::count(path, '/'); }

std::string comparable_recording(const std::string& recording) { return comparable_path(to_utf8(recording)); }

/// Whether a folder above the recording holds another file whose path ends in more of the written one.
bool is_on_disk_elsewhere(std::string written_path, std::ptrdiff_t shared, const fs::path& recording) {
  std::ranges::replace(written_path, '\\', '/');
  std::vector<std::string_view> parts = split(written_path, '/');
  std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
  fs::path ending;
  for (const std::string_view part : std::span(parts).last(std::min<std::size_t>(parts.size(), shared + 2)))
    ending /= part;

  std::error_code missing;
  for (fs::path folder = recording.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    for (const fs::path& other : {folder / ending, (folder / ending).replace_extension(recording.extension())}) {
      if (fs::is_regular_file(other, missing)) return !fs::equivalent(other, recording, missing);
    }
  }
  return false;
}

}  // namespace

bool time_from_file_start(Label& label) {
  const auto cell = label.extra.find(file_offset_column);
  const auto offset_s = cell != label.extra.end() ? to_number(cell->second) : std::nullopt;
  if (!offset_s) return !label.extra.contains("Begin File") && !label.extra.contains("Begin Path");
  if (std::abs(*offset_s - label.start_s) < 1e-3) return true;  // The offset has fewer digits.
  label.end_s += *offset_s - label.start_s;
  label.start_s = *offset_s;
  return true;
}

RowsByFile::RowsByFile(LabelSet set, const fs::path& table, const std::vector<std::string>& recordings)
    : set_(std::move(set)), table_name_(table.string()), recording_count_(recordings.size()) {
  std::set<std::string> names;
  for (const std::string& recording : recordings) {
    const std::string name(name_in(comparable_recording(recording)));
    recordings_by_name_.emplace(name, recording);
    names.insert(name);
  }

  const FileColumns columns(set_, names);
  NamedFile* last_file = nullptr;  // Rows of one file mostly follow each other.
  for (std::size_t row = 0; row < set_.labels.size(); ++row) {
    const std::string written_path = columns.path_of(set_.labels[row]);
    if (last_file != nullptr && last_file->written_path == written_path) {
      last_file->rows.push_back(row);
      continue;
    }
    const std::string file = comparable_path(written_path);
    if (file.empty()) {
      rows_without_file_.push_back(row);
      continue;
    }
    const auto [entry, is_new] = rows_of_files_.try_emplace(file, NamedFile{written_path});
    last_file = &entry->second;
    last_file->rows.push_back(row);
    if (!is_new) continue;
    files_by_name_.emplace(name_in(file), file);
    folders_.insert(file.substr(0, file.rfind('/') + 1));
  }

  // "dawn.Table.1.selections.txt" is for "dawn.wav".
  const std::string own_name = to_lower(to_utf8(table.filename().string()));
  for (auto dot = own_name.find('.'); dot != std::string::npos && recordings.size() > 1;
       dot = own_name.find('.', dot + 1)) {
    if (rows_of_files_.empty() && names.contains(own_name.substr(0, dot))) named_after_ = own_name.substr(0, dot);
  }
  if (!named_after_.empty()) {
    const std::string path = path_text(absolute_path(table).replace_filename(named_after_));
    const std::string file = comparable_recording(path);
    rows_of_files_[file] = {path, std::exchange(rows_without_file_, {})};
    files_by_name_.emplace(named_after_, file);
  }
}

bool RowsByFile::is_another_file(const std::string& file, const std::string& recording) const {
  const std::string own = comparable_recording(recording);
  const std::ptrdiff_t shared = shared_folders(file, own);
  const auto [first, end] = recordings_by_name_.equal_range(std::string(name_in(own)));
  std::string rival;
  for (auto namesake = first; namesake != end; ++namesake) {
    const std::string& other = namesake->second;
    const std::string other_path = comparable_recording(other);
    if (shared_folders(file, other_path) > shared) return true;
    if (shared_folders(file, other_path) == shared && other_path != own) rival = other;
  }

  if (shared < folder_count(file)) {
    const auto is_nearer = [&](const std::string& folder) { return shared_folders(folder, own) > shared; };
    if (std::ranges::any_of(folders_, is_nearer) ||
        is_on_disk_elsewhere(rows_of_files_.at(file).written_path, shared, recording))
      return true;
  }
  if (rival.empty()) return false;
  throw FileError("use", table_name_,
                  fmt::format("its rows for '{}' may be for '{}' or for '{}'; put their folders into the table, or "
                              "take one folder at a time",
                              rows_of_files_.at(file).written_path, recording, rival));
}

std::vector<std::string> RowsByFile::files_that_are(const std::string& recording) const {
  const std::string own = comparable_recording(recording);
  std::vector<std::string> certain;  // All their folders are the recording's.
  std::vector<std::string> moved;
  const auto [first, end] = files_by_name_.equal_range(std::string(name_in(own)));
  for (auto namesake = first; namesake != end; ++namesake) {
    const std::string& file = namesake->second;
    if (!is_another_file(file, recording))
      (shared_folders(file, own) == folder_count(file) ? certain : moved).push_back(file);
  }
  if (certain.empty() && moved.size() > 1) {
    throw FileError(fmt::format(
        "The table has several files named like '{}', such as '{}' and '{}', and its folder does not say which it is.",
        recording, moved[0], moved[1]));
  }
  return certain.empty() ? moved : certain;
}

LabelSet RowsByFile::of(const std::string& recording) const {
  return gather(recording, [this](std::size_t row) { return set_.labels[row]; });
}

LabelSet RowsByFile::take(const std::string& recording) {
  const bool has_namesake = recordings_by_name_.count(std::string(name_in(comparable_recording(recording)))) > 1;
  if (has_namesake || (!rows_without_file_.empty() && recording_count_ > 1)) return of(recording);
  return gather(recording, [this](std::size_t row) { return std::move(set_.labels[row]); });
}

LabelSet RowsByFile::gather(const std::string& recording, const std::function<Label(std::size_t row)>& label_at) const {
  if (!rows_without_file_.empty() && files_named() > 1) {
    throw FileError("use", table_name_,
                    fmt::format("label {} names no file, while others name several", rows_without_file_.front() + 1));
  }

  std::vector<std::size_t> rows;
  for (const std::string& file : files_that_are(recording))
    std::ranges::copy(rows_of_files_.at(file).rows, std::back_inserter(rows));
  if (!rows.empty() || rows_of_files_.empty() || recording_count_ == 1)
    std::ranges::copy(rows_without_file_, std::back_inserter(rows));
  std::ranges::sort(rows);

  LabelSet own{.text_column = set_.text_column, .extra_columns = set_.extra_columns, .tiers = set_.tiers};
  own.labels.reserve(rows.size());
  for (const std::size_t row : rows) {
    if (!time_from_file_start(own.labels.emplace_back(label_at(row))) && files_named() > 1)
      throw FileError("The table covers several files but has no 'File Offset (s)' for each row.");
  }
  return own;
}

std::size_t RowsByFile::rows_of_others() const {
  std::set<std::string> found;
  for (const auto& [name, recording] : recordings_by_name_) {
    for (const std::string& file : files_that_are(recording)) found.insert(file);
  }
  std::size_t count = 0;
  for (const auto& [file, named] : rows_of_files_) count += found.contains(file) ? 0 : named.rows.size();
  return count;
}

}  // namespace hopscope
