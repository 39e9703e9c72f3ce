#include "engine/platform/file_tracker.hpp"

#include "engine/base/text.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/paths.hpp"
#include "engine/platform/windows/win32.hpp"

namespace hopscope {

// Labels lie beside a link and not beside its target, so it is the link that is followed.
FileTracker::FileTracker(std::filesystem::path path)
    : first_path_(std::move(path)),
      descriptor_(win32::open(first_path_, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT)) {}

std::optional<std::filesystem::path> FileTracker::path_now() const {
  if (descriptor_.get() < 0) return std::nullopt;
  const std::filesystem::path now = win32::path_of(descriptor_.get());
  // What has been removed lies in a folder of the system's own, such as $Recycle.Bin.
  const bool is_removed = now.empty() || path_text(now).find(":/$") == 1 || inode_of(now) == 0;
  return is_removed ? std::nullopt : std::optional(now);
}

}  // namespace hopscope
