#include "engine/audio/folder.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "engine/base/text.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// Where systems and file servers keep deleted files, or copies of the present ones.
bool is_trash(const fs::path& folder) {
  static const std::set<std::string> names{"$recycle.bin", "recycler",
                                           "recycled",     "#recycle",
                                           "@recycle",     ".recycle",
                                           "#snapshot",    ".snapshot",
                                           ".snapshots",   "@recently-snapshot",
                                           ".stversions",  "@eadir",
                                           "__macosx",     "system volume information",
                                           "lost+found"};
  const std::string name = to_lower(path_text(folder.filename()));
  std::error_code missing;
  const bool is_desktops =
      name == "trash" && fs::is_directory(folder / "info", missing) && fs::is_directory(folder / "files", missing);
  return names.contains(name) || name.starts_with(".trash") || is_desktops;
}

class FolderWalk {
 public:
  FolderWalk(Warnings& problems, const std::stop_token& stop) : problems_(problems), stop_(stop) {}

  std::vector<fs::path> run(const fs::path& top) {
    const fs::path true_top = resolved_path(top) / "";
    enter(top, true_top);

    // Links come last, so that a folder which is there under its own name is listed under that.
    for (; !links_.empty(); links_.pop_front()) {
      const fs::path target = resolved_path(links_.front());
      const bool leads_upwards = path_text(true_top).starts_with(path_text(target / ""));
      if (!leads_upwards) enter(links_.front(), target);
    }
    return std::move(paths_);
  }

 private:
  /// `true_path` has no links in it.
  void enter(const fs::path& folder, const fs::path& true_path) {
    if (!entered_.insert(path_text(true_path / "")).second) return;
    std::error_code error;
    std::set<fs::path> subfolders;
    std::set<fs::path> links;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
      throw_if_stopped(stop_);
      std::error_code reported_by_opening;
      if (!entry->is_directory(reported_by_opening)) {
        if (has_recording_name(path_text(entry->path()))) paths_.push_back(entry->path());
      } else if (!is_trash(entry->path())) {
        (entry->is_symlink(reported_by_opening) ? links : subfolders).insert(entry->path());
      }
    }
    if (error) problems_.emplace_back(FileError("read", folder.string(), to_lower(error.message())).what());

    links_.insert(links_.end(), links.begin(), links.end());
    for (const fs::path& subfolder : subfolders) enter(subfolder, true_path / subfolder.filename());
  }

  Warnings& problems_;
  const std::stop_token& stop_;
  std::set<std::string> entered_;
  std::deque<fs::path> links_;
  std::vector<fs::path> paths_;
};

}  // namespace

std::span<const std::string_view> recording_extensions() {
  static const std::vector<std::string_view> extensions = split(
      "wav flac ogg mp3 wave bwf rf64 bw64 w64 oga ogv opus spx mp1 mp2 mpa aif aiff aifc caf au snd sph nist voc paf "
      "svx 8svx iff sf ircam pvf avr htk sds wve xi m4a m4b m4v aac adts mp4 mov qt 3gp 3g2 3ga webm weba mka mkv avi "
      "wma wmv asf flv amr awb wv ape tta dsf mpg mpeg vob ts mts m2ts ac3 eac3 ec3 mxf raw pcm "
      "sigmf sigmf-data sdriq cf32 fc32 cfile complex cf64 fc64 cs32 sc32 cs16 sc16 c16 complex32s cu16 complex32u cs8 "
      "sc8 "
      "c8 complex16s cu8 uc8 complex16u",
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
  std::vector<fs::path> paths = FolderWalk(problems, stop).run(folder);
  if (paths.empty() && problems.size() == earlier_problems)
    problems.emplace_back(FileError("open", folder.string(), "it is a folder with no recordings in it").what());
  std::ranges::sort(paths, {}, path_text);
  return paths;
}

}  // namespace hopscope
