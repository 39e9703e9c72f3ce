#include "engine/platform/file_lock.hpp"

#include "engine/platform/windows/win32.hpp"

namespace hopscope {

FileLock::~FileLock() = default;

/// The lock is the file itself, opened for nobody else. It goes when that is closed.
bool FileLock::try_lock(const std::filesystem::path& guarded) {
  descriptor_ = win32::open(path_, GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, 0);
  if (descriptor_.get() >= 0) return true;

  // Access is denied also while its last holder's file is being removed.
  const DWORD code = GetLastError();
  const bool may_be_held = code == ERROR_SHARING_VIOLATION || code == ERROR_DELETE_PENDING ||
                           (code == ERROR_ACCESS_DENIED && may_write_in(path_.parent_path()));
  if (may_be_held) return false;
  SetLastError(code);
  win32::throw_last_error("write", guarded.string());
}

}  // namespace hopscope
