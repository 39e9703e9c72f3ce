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

std::set<std::string> files_in(const LabelSet& set) {
  std::set<std::string> files;
  for (const Label& label : set.labels) files.insert(file_of(label));
  files.erase("");
  return files;
}

/// Empty where the recording is none of them. One in another folder is not it, if the table knows the recording's.
std::string best_match(const std::set<std::string>& files, const std::filesystem::path& recording) {
  const std::string own = normalised(to_utf8(recording.string()));
  std::ptrdiff_t most_shared = 0;
  for (const std::string& file : files) most_shared = std::max(most_shared, shared_folders(file, own));

  std::vector<std::string> matches;
  std::ranges::copy_if(files, std::back_inserter(matches), [&](const std::string& file) {
    return name_in(file) == name_in(own) && (shared_folders(file, own) == most_shared || name_in(file) == file);
  });
  if (matches.size() > 1) {
    throw FileError(fmt::format(
        "The table has several files named like '{}', such as '{}' and '{}', and its folder does not say which it is.",
        recording.string(), matches[0], matches[1]));
  }
  return matches.empty() ? "" : matches.front();
}

void time_from_file_start(Label& label, bool spans_files) {
  const auto offset = label.extra.find(file_offset_column);
  const auto offset_s = offset == label.extra.end() ? std::nullopt : to_number(offset->second);
  const bool is_ravens = label.extra.contains("Begin File") || label.extra.contains("Begin Path");
  if (!offset_s && spans_files && is_ravens)
    throw FileError("The table covers several files but has no 'File Offset (s)' for each row.");
  if (!offset_s || std::abs(*offset_s - label.start_s) < 1e-3) return;  // The offset has fewer digits.
  label.end_s += *offset_s - label.start_s;
  label.start_s = *offset_s;
}

}  // namespace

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

std::size_t files_spanned(const LabelSet& set) { return files_in(set).size(); }

LabelSet for_recording(LabelSet set, const std::filesystem::path& recording, Warnings& warnings) {
  const std::set<std::string> files = files_in(set);
  const std::string own = best_match(files, recording);
  const std::string name = to_utf8(recording.filename().string());
  if (files.size() > 1) {
    const auto others = std::erase_if(set.labels, [&](const Label& label) {
      const std::string file = file_of(label);
      return !file.empty() && file != own;
    });
    warnings.push_back(own.empty()
                           ? fmt::format("The table covers {} files, and has no rows for '{}'.", files.size(), name)
                           : fmt::format("{} of the table's labels belong to other files and were left out.", others));
  } else if (own.empty() && !files.empty()) {
    warnings.push_back(fmt::format("The table was made for a file with another name than '{}'.", name));
  }

  for (Label& label : set.labels) time_from_file_start(label, files.size() > 1);
  return set;
}

LabelSet read_labels_for(const Input& input, const std::filesystem::path& path, LabelReading reading,
                         Warnings& warnings, const std::stop_token& stop) {
  reading.stop = stop;
  reading.rate_hz = input.recording->rate_hz();
  reading.time_base = input.info.time_base;
  return for_recording(read_labels(path, warnings, reading),
                       input.spec.is_file() ? input.spec.arguments().front() : input.spec.name(), warnings);
}

}  // namespace hopscope
