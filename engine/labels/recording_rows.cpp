#include "engine/labels/recording_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/labels/rows_by_file.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

double to_nanoseconds(double seconds) { return std::round(seconds * 1e9) / 1e9; }

void warn_of_other_files(const RowsByFile& rows, Warnings& warnings) {
  if (const std::size_t others = rows.rows_of_others(); others > 0)
    warnings.push_back(fmt::format("{} of the table's labels belong to other files and were left out.", others));
}

}  // namespace

OtherRecording::OtherRecording(const fs::path& table, std::string named_file, std::string_view recording)
    : FileError("use", table.string(), fmt::format("it was made for '{}', and not for '{}'", named_file, recording),
                FileFault::other_recording),
      named_file(std::move(named_file)) {}

std::size_t files_spanned(const LabelSet& set) {
  const FileColumns columns(set);
  std::set<std::string> files{""};
  for (const Label& label : set.labels) files.insert(comparable_path(columns.path_of(label)));
  return files.size() - 1;
}

LabelSet for_recording(LabelSet set, const fs::path& table, const std::string& recording, Warnings& warnings) {
  RowsByFile rows(std::move(set), table, {recording});
  LabelSet own = rows.take(recording);
  if (rows.files_named() == 1 && rows.rows_of_others() > 0) throw OtherRecording(table, rows.first_file(), recording);
  if (own.labels.empty() && rows.files_named() > 1) {
    warnings.push_back(fmt::format("The table covers {} files, and has no rows for '{}'.", rows.files_named(),
                                   to_utf8(name_in(recording))));
  } else {
    warn_of_other_files(rows, warnings);
  }
  return own;
}

std::size_t segment_of(const Label& label, const Timeline& timeline) {
  const std::size_t next = timeline.segment_near(label.start_s);
  return next > 0 && label.end_s < timeline.start_s(next) - 0.5 / timeline.rate_hz() ? next - 1 : next;
}

LabelSet for_timeline(LabelSet set, const fs::path& table, const Timeline& timeline, Warnings& warnings) {
  std::vector<std::string> paths;
  for (const auto& segment : timeline.segments()) paths.push_back(segment.file.path);
  const std::size_t all_rows = set.labels.size();
  RowsByFile rows(std::move(set), table, paths);
  LabelSet placed = rows.take(paths.front());
  if (rows.is_for_each()) return placed;
  placed.labels.reserve(all_rows);
  for (Label& label : placed.labels) {
    label.start_s = timeline.seconds_of(0, label.start_s);
    label.end_s = timeline.seconds_of(0, label.end_s);
  }

  for (std::size_t segment = 1; segment < paths.size(); ++segment) {
    for (Label& label : rows.take(paths[segment]).labels) {
      label.start_s = timeline.seconds_of(segment, label.start_s);
      label.end_s = timeline.seconds_of(segment, label.end_s);
      placed.labels.push_back(std::move(label));
    }
  }
  warn_of_other_files(rows, warnings);
  return placed;
}

LabelSet by_file(LabelSet set, const Timeline& timeline) {
  constexpr const char* column = "file";
  const auto is_outdated = [](const std::string& name) { return names_file(name) || name == file_offset_column; };
  std::erase_if(set.extra_columns, is_outdated);
  set.extra_columns.insert(set.extra_columns.begin(), column);
  for (Label& label : set.labels) {
    const std::size_t segment = segment_of(label, timeline);
    std::erase_if(label.extra, [&](const auto& cell) { return is_outdated(cell.first); });
    label.extra[column] = to_utf8(timeline.segments()[segment].file.path);
    const auto within_file = [&](double seconds, bool is_end) {
      return std::round(timeline.file_s(segment, seconds, is_end) * 1e8) / 1e8;
    };
    label.end_s = within_file(label.end_s, label.end_s > label.start_s);
    label.start_s = within_file(label.start_s, false);
  }
  return set;
}

FileDurations durations_of(const Timeline& timeline) {
  FileDurations durations_s;
  for (const auto& segment : timeline.segments())
    durations_s.emplace(to_utf8(segment.file.path), segment.file.duration_s());
  return durations_s;
}

LabelSet with_raven_places(LabelSet set, const FileDurations& durations_s) {
  constexpr const char* path_column = "Begin Path";
  const FileColumns columns(set);
  std::map<std::string, double> file_starts_s;  // Raven lays the files out in the order in which the rows name them.
  double reached_s = 0;
  for (Label& label : set.labels) {
    const std::string path = columns.path_of(label);
    const bool is_ours = durations_s.contains(path);
    if (!is_ours && !time_from_file_start(label)) continue;
    label.extra[path_column] = is_ours ? path_text(absolute_path(path)) : path;
    label.extra[file_offset_column] = fmt::format("{}", label.start_s);
    if (!is_ours) continue;

    if (file_starts_s.try_emplace(path, reached_s).second) reached_s += durations_s.at(path);
    label.start_s = to_nanoseconds(label.start_s + file_starts_s.at(path));
    label.end_s = to_nanoseconds(label.end_s + file_starts_s.at(path));
  }
  for (const char* column : {path_column, file_offset_column}) {
    if (std::ranges::count(set.extra_columns, column) == 0) set.extra_columns.emplace_back(column);
  }
  return set;
}

LabelSet read_labels_for(const Input& input, const fs::path& path, LabelReading reading, Warnings& warnings,
                         const std::stop_token& stop) {
  reading.stop = stop;
  reading.rate_hz = input.recording->rate_hz();
  reading.duration_s = input.recording->duration_s();
  if (const Timeline* timeline = timeline_of(input))
    return for_timeline(read_labels(path, warnings, reading), path, *timeline, warnings);

  reading.time_base = input.info.time_base;
  LabelSet set = read_labels(path, warnings, reading);
  std::string recording = reading.recording_name;
  if (recording.empty()) recording = input.spec.is_file() ? path_text(input.spec.absolute_path()) : input.spec.name();

  // Hopscope's own labels keep the cells that they were imported with, and input without a name has none to compare.
  const bool takes_any_file = path.extension() == ".json" || !input.spec.is_file();
  if (takes_any_file && files_spanned(set) <= 1) {
    if (path.extension() != ".json") std::ranges::for_each(set.labels, time_from_file_start);
    return set;
  }
  return for_recording(std::move(set), path, recording, warnings);
}

}  // namespace hopscope
