#include "engine/platform/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>

namespace hopscope {
namespace fs = std::filesystem;

void sync_folder(const fs::path& folder) {
  // A folder may be writable but not readable, and some file systems cannot sync one. Neither undoes the save.
  const Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (descriptor.get() >= 0 && fsync(descriptor.get()) != 0 && errno == EIO) throw_errno("write", folder.string());
}

// The path is resolved, so as to write through a link and not over it.
OutputFile::OutputFile(const fs::path& path) : target_(is_standard_output(path) ? path : resolved_path(path)) {
  if (is_standard_output(path)) {
    file_.emplace(File::temporary());
    return;
  }
  struct stat older {};
  const bool replaces = stat(target_.c_str(), &older) == 0;
  if (replaces && !S_ISREG(older.st_mode)) {
    throw FileError("write", path.string(), S_ISDIR(older.st_mode) ? "it is a folder" : "it is not an ordinary file");
  }
  if (replaces && access(target_.c_str(), W_OK) != 0) throw_errno("write", path.string());

  const auto folder = target_.parent_path();
  hidden_ = folder / fmt::format(".hopscope-{:08x}.part", std::random_device()());
  Descriptor descriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
  if (descriptor.get() < 0 || access("/proc/self/fd", X_OK) != 0) {
    descriptor = Descriptor(open(hidden_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
    if (descriptor.get() < 0 && errno == ENOENT) throw FileError("write", path.string(), "its folder does not exist");
    if (descriptor.get() < 0) throw_errno("write", path.string());
    has_hidden_name_ = true;
  }
  if (replaces) fchmod(descriptor.get(), older.st_mode & 0777);
  file_.emplace(std::move(descriptor), path.string());
}

OutputFile::~OutputFile() {
  if (has_hidden_name_) unlink(hidden_.c_str());
}

void OutputFile::commit(Durability durability) {
  if (is_standard_output(target_)) return copy_to_standard_output();
  if (durability == Durability::synced && fsync(file_->descriptor()) != 0) throw_errno("write", file_->name());
  // Network file systems report a full disk only when a descriptor is closed.
  if (close(dup(file_->descriptor())) != 0) throw_errno("write", file_->name());

  take_name();
  if (durability == Durability::synced) sync_folder(target_.parent_path());  // The name is part of the folder.
}

void OutputFile::take_name() {
  if (!has_hidden_name_) {
    const auto self = fmt::format("/proc/self/fd/{}", file_->descriptor());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, target_.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
    // A link cannot replace a file, so an older one is replaced by renaming.
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw_errno("write", file_->name());
    }
    has_hidden_name_ = true;
  }
  if (rename(hidden_.c_str(), target_.c_str()) != 0) throw_errno("write", file_->name());
  has_hidden_name_ = false;
}

}  // namespace hopscope
