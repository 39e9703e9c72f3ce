#include "engine/platform/process.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace hopscope {

int core_count() {
  static const int count = [] {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  }();
  return count;
}

void lower_thread_priority(int steps) { [[maybe_unused]] const int niceness = nice(steps); }

std::filesystem::path program_path() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

bool is_standard_error_a_terminal() { return isatty(STDERR_FILENO) != 0; }

std::stop_token stop_on_interrupt() {
  const std::stop_source source;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([source, signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    std::this_thread::sleep_for(std::chrono::seconds(2));  // A step that cannot be cancelled gets no longer than this.
    _exit(interrupted_status);
  }).detach();
  return source.get_token();
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_LAZY)), problem_(handle_ == nullptr ? dlerror() : "") {}

void* SharedLibrary::find(const char* symbol) const { return handle_ != nullptr ? dlsym(handle_, symbol) : nullptr; }

}  // namespace hopscope
