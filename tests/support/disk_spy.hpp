#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <vector>

namespace hopscope::test {

/// While it exists, it sees this process's reads of one file, and can make them slow. One at a time.
/// The test programs are linked so that their calls of pread, fsync and close come here first.
class ReadSpy {
 public:
  /// `before_read` runs on the reading thread.
  ReadSpy(const std::filesystem::path& path, std::function<void(std::size_t bytes)> before_read);
  ReadSpy(const ReadSpy&) = delete;
  ReadSpy& operator=(const ReadSpy&) = delete;
  ~ReadSpy();

  /// For `before_read`: a disk with this wait for each read, and this rate after it.
  static std::function<void(std::size_t)> slow_disk(std::chrono::milliseconds latency, double bytes_per_s);
};

/// What `action` syncs on this thread, in order, by the names that those files and folders then had.
std::vector<std::filesystem::path> paths_synced_by(const std::function<void()>& action);

/// How often `action` closes a descriptor that is not open, on this thread.
int closes_that_fail_during(const std::function<void()>& action);

/// Runs `action` in a copy of this process, which is killed at its nth call of fsync or close, or else at its end.
void run_until_killed(int nth_call, const std::function<void()>& action);

/// While it exists, every write to a file fails, as on a full disk.
class FullDisk {
 public:
  FullDisk();
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk();
};

/// While it exists, this thread is bound by file permissions even if the tests run as root.
class WithoutPrivileges {
 public:
  WithoutPrivileges();
  WithoutPrivileges(const WithoutPrivileges&) = delete;
  WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
  ~WithoutPrivileges();
};

}  // namespace hopscope::test
