#include "engine/labels/file_columns.hpp"

#include <algorithm>
#include <array>

#include "engine/audio/folder.hpp"
#include "engine/labels/columns.hpp"

namespace hopscope {
namespace {

/// Those likeliest to hold the whole path come first.
constexpr std::array file_keys{"beginpath", "filepath",      "audiopath", "wavpath",     "path",          "beginfile",
                               "infile",    "soundfiles",    "soundfile", "audiofile",   "filename",      "file",
                               "wavfile",   "recording",     "audio",     "wav",         "recordingname", "sourcefile",
                               "inputfile", "audiofilename", "fname",     "recordingid", "fileid",        "audioid"};
constexpr std::array folder_keys{"indir", "folder", "directory", "dir"};

template <class Keys>
std::vector<std::string> columns_among(const LabelSet& set, const Keys& keys) {
  std::vector<std::string> found;
  for (const char* key : keys)
    std::ranges::copy_if(set.extra_columns, std::back_inserter(found),
                         [&](const std::string& column) { return key_of(column) == key; });
  return found;
}

/// A species may well be called like a file, so a name without an extension counts only under a heading that suits.
bool holds_file_names(const LabelSet& set, const std::string& column, const std::set<std::string>& recording_names) {
  const auto is_in_heading = [key = key_of(column)](const char* word) { return key.find(word) != std::string::npos; };
  const bool has_likely_heading = std::ranges::any_of(
      std::array{"file", "rec", "clip", "audio", "sound", "wav", "item", "source", "utt", "track"}, is_in_heading);
  return std::ranges::any_of(set.labels, [&](const Label& label) {
    const auto cell = label.extra.find(column);
    return cell != label.extra.end() &&
           (has_recording_name(cell->second) ||
            (has_likely_heading && recording_names.contains(comparable_path(cell->second))));
  });
}

}  // namespace

bool names_file(std::string_view column) {
  const std::string key = key_of(column);
  return std::ranges::count(file_keys, key) + std::ranges::count(folder_keys, key) > 0;
}

std::string comparable_path(std::string_view path) {
  std::string text = to_lower(path);
  std::ranges::replace(text, '\\', '/');
  if (has_recording_name(text) || text.ends_with(".eaf") || text.ends_with(".textgrid")) text.erase(text.rfind('.'));
  std::string result;
  for (const std::string_view part : split(text, '/')) {
    if (!part.empty() && part != ".") result.append(result.empty() ? "" : "/").append(part);
  }
  return result;
}

FileColumns::FileColumns(const LabelSet& set, const std::set<std::string>& recording_names)
    : folders_(columns_among(set, folder_keys)), files_(columns_among(set, file_keys)) {
  for (const std::string& column : set.extra_columns) {
    if (files_.empty() && holds_file_names(set, column, recording_names)) files_.push_back(column);
  }
}

std::string FileColumns::path_of(const Label& label) const {
  std::string folders;
  for (const std::string& column : folders_) {
    if (label.extra.contains(column)) folders.append(label.extra.at(column)) += '/';
  }
  for (const std::string& column : files_) {
    const auto cell = label.extra.find(column);
    if (cell == label.extra.end() || cell->second.empty()) continue;
    const std::string& path = cell->second;
    // Some tables' "path" is only the folder.
    if (!has_recording_name(path) && files_.size() > 1 && key_of(column) == "path") {
      folders.append(path) += '/';
      continue;
    }
    return path.find_first_of("/\\") == std::string::npos ? folders + path : path;
  }
  return "";
}

}  // namespace hopscope
