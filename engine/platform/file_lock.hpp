#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>

#include "engine/platform/file.hpp"

namespace hopscope {

/// The sole right to reread and replace a file, among all threads, processes and machines that take this lock.
///
/// Replacing a file changes its inode, so the lock is on a hidden file beside it, which exists only while it is held.
/// The system lets go of it if the holder dies. On a file system without locks it holds nobody back.
class FileLock {
 public:
  static constexpr std::chrono::milliseconds usual_patience{10'000};

  /// Waits for the lock. Throws Cancelled, or FileError where the folder cannot be written or patience runs out.
  explicit FileLock(const std::filesystem::path& guarded, const std::stop_token& stop = {},
                    std::chrono::milliseconds patience = usual_patience);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  bool try_lock(const std::filesystem::path& guarded);

  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace hopscope
