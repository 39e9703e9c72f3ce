#include "engine/platform/file_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "engine/base/hash.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds retry_pause{2};
constexpr mode_t writable_by_all = 0666;

/// Named by a hash, since the guarded file's name may already be as long as a name can be.
fs::path lock_path_for(const fs::path& guarded) {
  const fs::path target = resolved_path(guarded);
  return target.parent_path() / fmt::format(".hopscope-{:016x}.lock", stable_hash(target.filename().string()));
}

bool is_still_named(const Descriptor& descriptor, const fs::path& path) {
  struct stat held {};
  struct stat named {};
  return fstat(descriptor.get(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(const fs::path& guarded, const std::stop_token& stop, std::chrono::milliseconds patience)
    : path_(lock_path_for(guarded)) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!try_lock(guarded)) {
    throw_if_stopped(stop);
    if (std::chrono::steady_clock::now() > deadline) {
      throw FileError("write", guarded.string(), "another Hopscope keeps it locked");
    }
    std::this_thread::sleep_for(retry_pause);
  }
}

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
