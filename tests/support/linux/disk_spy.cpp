#include "tests/support/disk_spy.hpp"

#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

namespace hopscope::test {
namespace {

std::atomic<ino_t> spied_inode = 0;
std::mutex hook_mutex;
std::function<void(std::size_t)> hook;
thread_local std::vector<std::filesystem::path>* synced_paths = nullptr;
thread_local int failed_closes = 0;

int calls_until_killed = 0;

void count_call() {
  if (calls_until_killed > 0 && --calls_until_killed == 0) raise(SIGKILL);
}

void limit_file_sizes(bool is_limited) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = is_limited ? 0 : limit.rlim_max;
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
}

void note_read(int descriptor, std::size_t bytes) {
  struct stat status {};
  if (spied_inode == 0 || fstat(descriptor, &status) != 0 || status.st_ino != spied_inode) return;
  std::unique_lock lock(hook_mutex);
  const auto before_read = hook;
  lock.unlock();
  if (before_read) before_read(bytes);
}

void note_sync(int descriptor) {
  if (synced_paths == nullptr) return;
  synced_paths->push_back(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor)));
}

/// Capabilities belong to a thread, and those that it is permitted can be taken up again.
void use_capabilities(bool used) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  syscall(SYS_capget, &header, sets.data());
  for (auto& set : sets) set.effective = used ? set.permitted : 0;
  syscall(SYS_capset, &header, sets.data());
}

}  // namespace

ReadSpy::ReadSpy(const std::filesystem::path& path, std::function<void(std::size_t)> before_read) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw std::runtime_error("There is no file to spy on.");
  const std::scoped_lock lock(hook_mutex);
  hook = std::move(before_read);
  spied_inode = status.st_ino;
}

ReadSpy::~ReadSpy() {
  const std::scoped_lock lock(hook_mutex);
  spied_inode = 0;
  hook = nullptr;
}

std::function<void(std::size_t)> ReadSpy::slow_disk(std::chrono::milliseconds latency, double bytes_per_s) {
  return [=](std::size_t bytes) {
    std::this_thread::sleep_for(latency + std::chrono::duration<double>(static_cast<double>(bytes) / bytes_per_s));
  };
}

std::vector<std::filesystem::path> paths_synced_by(const std::function<void()>& action) {
  std::vector<std::filesystem::path> paths;
  synced_paths = &paths;
  action();
  synced_paths = nullptr;
  return paths;
}

int closes_that_fail_during(const std::function<void()>& action) {
  failed_closes = 0;
  action();
  return failed_closes;
}

void run_until_killed(int nth_call, const std::function<void()>& action) {
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("Cannot start a process.");
  if (child == 0) {
    calls_until_killed = nth_call;
    std::set_terminate([] { _exit(1); });
    [&]() noexcept { action(); }();
    _exit(0);
  }
  waitpid(child, nullptr, 0);
}

FullDisk::FullDisk() { limit_file_sizes(true); }

FullDisk::~FullDisk() { limit_file_sizes(false); }

WithoutPrivileges::WithoutPrivileges() { use_capabilities(false); }
WithoutPrivileges::~WithoutPrivileges() { use_capabilities(true); }

}  // namespace hopscope::test

// The linker's --wrap gives these their names.
extern "C" {
ssize_t __real_pread(int descriptor, void* data, size_t bytes, off_t offset);
int __real_fsync(int descriptor);
int __real_close(int descriptor);

ssize_t __wrap_pread(int descriptor, void* data, size_t bytes, off_t offset) {
  hopscope::test::note_read(descriptor, bytes);
  return __real_pread(descriptor, data, bytes, offset);
}

int __wrap_close(int descriptor) {
  hopscope::test::count_call();
  const int result = __real_close(descriptor);
  if (result != 0 && errno == EBADF) ++hopscope::test::failed_closes;
  return result;
}

int __wrap_fsync(int descriptor) {
  hopscope::test::count_call();
  hopscope::test::note_sync(descriptor);
  return __real_fsync(descriptor);
}
}
