#include "engine/document/label_places.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include "engine/base/hash.hpp"
#include "engine/settings/preferences.hpp"

namespace hopscope {
namespace fs = std::filesystem;

std::string LabelPlaces::refuge_name(const std::string& recording) {
  return fmt::format("{:016x}{}", stable_hash(recording), suffix);
}

LabelPlaces LabelPlaces::of(const InputSpec& recording) {
  const auto words =
      (recording.timeline ? recording : InputSpec{recording.path, recording.raw, recording.synth}).arguments();
  const std::string key = recording.is_file() ? words.front() : fmt::format("{}", fmt::join(words, " "));
  const fs::path in_data_folder = user_folder("XDG_DATA_HOME", ".local/share") / "labels" / refuge_name(key);

  if (!recording.is_file()) return {.home = in_data_folder};
  return {.home = key + suffix, .refuge = in_data_folder};
}

// Labels lie beside a link and not beside its target, so it is the link that is followed.
FileTracker::FileTracker(const fs::path& path) : descriptor_(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)) {}

std::optional<fs::path> FileTracker::moved_from(const fs::path& last_known) const {
  struct stat named {};
  // An editor may rename the old version to a backup and write a new one. The labels then stay with the name.
  if (lstat(last_known.c_str(), &named) == 0 || errno != ENOENT) return std::nullopt;

  std::error_code not_tracked;
  const fs::path now = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor_.get()), not_tracked);
  struct stat held {};
  const bool is_there = fstat(descriptor_.get(), &held) == 0 && lstat(now.c_str(), &named) == 0 &&
                        held.st_ino == named.st_ino && held.st_dev == named.st_dev;
  // NFS and FUSE hide a removed file that is still open under a name that starts with a dot.
  if (!is_there || now.filename().string().starts_with('.')) return std::nullopt;
  return now;
}

}  // namespace hopscope
