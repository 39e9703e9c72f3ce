#include "engine/platform/file_tracker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

namespace hopscope {
namespace fs = std::filesystem;

// Labels lie beside a link and not beside its target, so it is the link that is followed.
FileTracker::FileTracker(fs::path path)
    : first_path_(std::move(path)), descriptor_(open(first_path_.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)) {}

std::optional<fs::path> FileTracker::path_now() const {
  std::error_code not_tracked;
  const fs::path now = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor_.get()), not_tracked);
  struct stat held {};
  struct stat named {};
  const bool is_there = fstat(descriptor_.get(), &held) == 0 && lstat(now.c_str(), &named) == 0 &&
                        held.st_ino == named.st_ino && held.st_dev == named.st_dev;
  // NFS and FUSE hide a removed file that is still open under a name that starts with a dot.
  if (!is_there || now.filename().string().starts_with('.')) return std::nullopt;
  return now;
}

}  // namespace hopscope
