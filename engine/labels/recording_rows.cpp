#include "engine/labels/recording_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/audio/folder.hpp"
#include "engine/labels/columns.hpp"

namespace hopscope {
namespace {

/// Those likeliest to hold the whole path come first.
constexpr std::array file_keys{"beginpath",     "filepath",   "audiopath", "path",         "beginfile",
                               "infile",        "soundfiles", "soundfile", "audiofile",    "filename",
                               "file",          "wavfile",    "recording", "audio",        "wav",
                               "recordingname", "sourcefile", "inputfile", "audiofilename"};
constexpr std::array folder_keys{"indir", "folder", "directory", "dir"};

std::string normalised(std::string_view path) {
  std::string text = to_lower(path);
  std::ranges::replace(text, '\\', '/');
  if (has_recording_name(text)) text.erase(text.rfind('.'));
  std::string result;
  for (const std::string_view part : split(text, '/')) {
    if (!part.empty() && part != ".") result.append(result.empty() ? "" : "/").append(part);
  }
  return result;
}

std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// How many folders, counted up from the file, two paths have in common.
std::ptrdiff_t shared_folders(std::string_view a, std::string_view b) {
  const auto first = split(a, '/');
  const auto second = split(b, '/');
  return std::mismatch(first.rbegin() + 1, first.rend(), second.rbegin() + 1, second.rend()).first - first.rbegin() - 1;
}

std::optional<double> file_offset_s(const Label& label) {
  const auto cell = label.extra.find(file_offset_column);
  if (cell == label.extra.end()) return std::nullopt;
  return to_number(cell->second);
}

void time_from_file_start(Label& label, bool spans_files) {
  if (const auto offset_s = file_offset_s(label)) {
    if (std::abs(*offset_s - label.start_s) < 1e-3) return;  // The offset has fewer digits.
    label.end_s += *offset_s - label.start_s;
    label.start_s = *offset_s;
    return;
  }
  const bool is_ravens = label.extra.contains("Begin File") || label.extra.contains("Begin Path");
  if (spans_files && is_ravens)
    throw FileError("The table covers several files but has no 'File Offset (s)' for each row.");
}

}  // namespace

/// The files that a table names.
class NamedFiles {
 public:
  explicit NamedFiles(const LabelSet& set) {
    for (const Label& label : set.labels) {
      const std::string file = file_of(label);
      if (file.empty() || !by_name_[std::string(name_in(file))].insert(file).second) continue;
      ++count_;
      folders_.insert(file.substr(0, file.rfind('/') + 1));
    }
  }

  std::size_t count() const { return count_; }

  /// Empty where the recording is none of them. One in another folder is not it, if the table knows the recording's.
  std::string match(const std::string& recording) const {
    const std::string own = normalised(to_utf8(recording));
    const auto namesakes = by_name_.find(std::string(name_in(own)));
    if (namesakes == by_name_.end()) return "";
    std::ptrdiff_t most_shared = 0;
    for (const std::string& folder : folders_) most_shared = std::max(most_shared, shared_folders(folder, own));

    std::vector<std::string> matches;
    std::ranges::copy_if(namesakes->second, std::back_inserter(matches), [&](const std::string& file) {
      return shared_folders(file, own) == most_shared || name_in(file) == file;
    });
    if (matches.size() > 1) {
      throw FileError(
          fmt::format("The table has several files named like '{}', such as '{}' and '{}', and its folder does not say "
                      "which it is.",
                      recording, matches[0], matches[1]));
    }
    return matches.empty() ? "" : matches.front();
  }

 private:
  std::map<std::string, std::set<std::string>> by_name_;
  std::set<std::string> folders_;  ///< Each with its last slash.
  std::size_t count_ = 0;
};

bool names_file(std::string_view column) {
  const std::string key = key_of(column);
  return std::ranges::count(file_keys, key) + std::ranges::count(folder_keys, key) > 0;
}

std::string file_of(const Label& label) {
  std::map<std::string, std::string_view> cells;
  for (const auto& [column, cell] : label.extra) cells.emplace(key_of(column), cell);

  std::string folders;
  for (const char* key : folder_keys) folders.append(cells[key]) += '/';
  for (const char* key : file_keys) {
    const std::string_view path = cells[key];
    if (path.empty()) continue;
    // Some tables' "path" is only the folder.
    if (std::string_view(key) == "path" && !has_recording_name(path)) {
      folders.append(path) += '/';
      continue;
    }
    return normalised(path.find_first_of("/\\") == std::string_view::npos ? folders.append(path) : path);
  }
  return "";
}

std::size_t files_spanned(const LabelSet& set) { return NamedFiles(set).count(); }

LabelSet for_recording(LabelSet set, const std::filesystem::path& recording, Warnings& warnings) {
  const NamedFiles files(set);
  const std::string own = files.match(recording);
  const std::string name = to_utf8(recording.filename().string());
  if (files.count() > 1) {
    const auto others = std::erase_if(set.labels, [&](const Label& label) {
      const std::string file = file_of(label);
      return !file.empty() && file != own;
    });
    warnings.push_back(own.empty()
                           ? fmt::format("The table covers {} files, and has no rows for '{}'.", files.count(), name)
                           : fmt::format("{} of the table's labels belong to other files and were left out.", others));
  } else if (own.empty() && files.count() > 0) {
    warnings.push_back(fmt::format("The table was made for a file with another name than '{}'.", name));
  }

  for (Label& label : set.labels) time_from_file_start(label, files.count() > 1);
  return set;
}

struct RowsByFile::Index {
  NamedFiles files;
  LabelSet set;
  std::multimap<std::string, std::size_t> rows;  ///< By file_of.
};

RowsByFile::RowsByFile(LabelSet set) {
  Index index{.files = NamedFiles(set)};
  index.set = std::move(set);
  for (std::size_t row = 0; row < index.set.labels.size(); ++row)
    index.rows.emplace(file_of(index.set.labels[row]), row);
  index_ = std::make_shared<const Index>(std::move(index));
}

LabelSet RowsByFile::of(const std::filesystem::path& recording) const {
  LabelSet own{
      .text_column = index_->set.text_column, .extra_columns = index_->set.extra_columns, .tiers = index_->set.tiers};
  for (const std::string& file : std::set<std::string>{index_->files.match(recording), ""}) {
    for (auto [row, end] = index_->rows.equal_range(file); row != end; ++row)
      time_from_file_start(own.labels.emplace_back(index_->set.labels[row->second]), index_->files.count() > 1);
  }
  return own;
}

std::size_t segment_of(const Label& label, const Timeline& timeline) {
  const std::size_t next = timeline.segment_near(label.start_s);
  return next > 0 && label.end_s < timeline.start_s(next) - 0.5 / timeline.rate_hz() ? next - 1 : next;
}

LabelSet for_timeline(LabelSet set, const Timeline& timeline, Warnings& warnings) {
  const NamedFiles files(set);
  std::map<std::string, double> starts_s;
  for (std::size_t segment = 0; segment < timeline.segments().size() && files.count() > 0; ++segment)
    starts_s.emplace(files.match(timeline.segments()[segment].file.path), timeline.start_s(segment));
  starts_s[""] = 0;

  const auto others = std::erase_if(set.labels, [&](const Label& label) { return !starts_s.contains(file_of(label)); });
  if (others > 0)
    warnings.push_back(fmt::format("{} of the table's labels belong to other files and were left out.", others));
  for (Label& label : set.labels) {
    const std::string file = file_of(label);
    if (!file.empty()) time_from_file_start(label, files.count() > 1);
    label.start_s += starts_s.at(file);
    label.end_s += starts_s.at(file);
  }
  return set;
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
    const auto within_file = [&](double seconds) {
      return std::round((seconds - timeline.start_s(segment)) * 1e8) / 1e8;
    };
    label.start_s = within_file(label.start_s);
    label.end_s = within_file(label.end_s);
  }
  return set;
}

LabelSet read_labels_for(const Input& input, const std::filesystem::path& path, LabelReading reading,
                         Warnings& warnings, const std::stop_token& stop) {
  reading.stop = stop;
  reading.rate_hz = input.recording->rate_hz();
  if (const Timeline* timeline = timeline_of(input))
    return for_timeline(read_labels(path, warnings, reading), *timeline, warnings);
  reading.time_base = input.info.time_base;
  return for_recording(read_labels(path, warnings, reading),
                       input.spec.is_file() ? input.spec.arguments().front() : input.spec.name(), warnings);
}

}  // namespace hopscope
