#include "engine/platform/process.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

namespace hopscope {

std::vector<std::string> start_program(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);
  // A machine without any fonts would get an error from fontconfig, though a bundle has its own.
  std::error_code missing;
  const auto bundled = program_path().parent_path() / "fonts/fonts.conf";
  if (!std::filesystem::exists("/etc/fonts", missing) && std::filesystem::exists(bundled, missing))
    setenv("FONTCONFIG_FILE", bundled.c_str(), 0);
  return {argv + 1, argv + argc};
}

std::string environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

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

bool has_display() {
  return !environment_variable("DISPLAY").empty() || !environment_variable("WAYLAND_DISPLAY").empty();
}

const char* qt_platform_for_figures() { return "offscreen"; }

std::string gpu_driver_problem() {
  return SharedLibrary("libcuda.so.1").problem().empty() ? "" : "no NVIDIA driver is installed";
}

std::string install_command(const std::string& program) { return "sudo apt install " + program; }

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

void skip_clean_up_at_exit() {
  const auto end_at_once = [](int status, void* /*unused*/) {
    static_cast<void>(std::fflush(nullptr));
    std::_Exit(status);
  };
  on_exit(end_at_once, nullptr);
}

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
