#include "engine/platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr mode_t writable_by_all = 0666;

bool is_still_named(const Descriptor& descriptor, const fs::path& path) {
  struct stat held {};
  struct stat named {};
  return fstat(descriptor.get(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

FileLock::~FileLock() { unlink(path_.c_str()); }

bool FileLock::try_lock(const fs::path& guarded) {
  constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  descriptor_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | flags, writable_by_all));
  if (descriptor_.get() >= 0) {
    // NFS locks only files that are open for writing, so other users must be able to, whatever the umask.
    fchmod(descriptor_.get(), writable_by_all);
  } else if (errno == EEXIST) {
    descriptor_ = Descriptor(open(path_.c_str(), O_RDWR | flags));
    if (descriptor_.get() < 0) return false;  // Its holder has just removed it, or not yet opened it to others.
  } else {
    throw_errno("write", guarded.string());
  }

  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0) return errno != EWOULDBLOCK && errno != EINTR;
  // The last holder may have removed this file between our opening and locking it.
  return is_still_named(descriptor_, path_);
}

}  // namespace hopscope
