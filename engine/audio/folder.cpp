#include "engine/audio/folder.hpp"

#include <algorithm>

#include "engine/base/text.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

void collect(const fs::path& folder, std::vector<fs::path>& paths, Warnings& problems, const std::stop_token& stop) {
  std::error_code error;
  std::vector<fs::path> subfolders;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    throw_if_stopped(stop);
    std::error_code reported_by_opening;
    if (!entry->is_directory(reported_by_opening)) {
      if (has_recording_name(entry->path().native())) paths.push_back(entry->path());
    } else if (!entry->is_symlink(reported_by_opening)) {
      subfolders.push_back(entry->path());
    }
  }
  if (error) problems.emplace_back(FileError("read", folder.string(), to_lower(error.message())).what());

  std::ranges::sort(subfolders);
  for (const fs::path& subfolder : subfolders) collect(subfolder, paths, problems, stop);
}

}  // namespace

std::span<const std::string_view> recording_extensions() {
  static const std::vector<std::string_view> extensions = split(
      "wav flac ogg mp3 wave bwf rf64 bw64 w64 oga ogv opus spx mp1 mp2 mpa aif aiff aifc caf au snd sph nist voc paf "
      "svx 8svx iff sf ircam pvf avr htk sds wve xi m4a m4b m4v aac adts mp4 mov qt 3gp 3g2 3ga webm weba mka mkv avi "
      "wma wmv asf flv amr awb wv ape tta dsf mpg mpeg vob ts mts m2ts ac3 eac3 ec3 mxf raw pcm",
      ' ');
  return extensions;
}

bool has_recording_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && !name.starts_with('.') &&
         std::ranges::find(recording_extensions(), to_lower(name.substr(dot + 1))) != recording_extensions().end();
}

std::vector<fs::path> recordings_in(const fs::path& folder, Warnings& problems, const std::stop_token& stop) {
  const std::size_t earlier_problems = problems.size();
  std::vector<fs::path> paths;
  collect(folder, paths, problems, stop);
  if (paths.empty() && problems.size() == earlier_problems)
    problems.emplace_back(FileError("open", folder.string(), "it is a folder with no recordings in it").what());
  std::ranges::sort(paths, {}, &fs::path::native);
  return paths;
}

}  // namespace hopscope
