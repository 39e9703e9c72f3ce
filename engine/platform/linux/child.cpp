#include "engine/platform/child.hpp"

#include <glib.h>
#include <sys/wait.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>

namespace hopscope {

namespace {

std::int64_t address_space_bytes() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

void set_limit(int resource, std::int64_t most) {
  const rlimit limit{static_cast<rlim_t>(most), static_cast<rlim_t>(most)};
  setrlimit(resource, &limit);  // It fails only where the limit is lower already.
}

/// It never returns, so that nothing of the original program runs twice.
[[noreturn]] void work_as_copy(const std::function<std::string()>& work, int output) {
  // The original tells the user of a failure. Its own handlers would report a crash as theirs.
  close(STDERR_FILENO);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::ignore = std::signal(crash, [](int) { _exit(1); });
  try {
    const std::string result = work();
    for (std::string_view rest = result; !rest.empty();) {
      const auto written = write(output, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) _exit(1);
      if (written > 0) rest.remove_prefix(written);
    }
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

std::string Child::path_of_input(const File& /*input*/) { return "/dev/stdin"; }

Child::Child(const std::function<std::string()>& work, const Allowance& allowance, const std::string& name) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("read", name);
  output_.emplace(Descriptor(ends[0]), name);
  const Descriptor writing_end(ends[1]);
  const std::int64_t used_bytes = address_space_bytes();
  process_id_ = fork();
  if (process_id_ < 0) throw_errno("read", name);
  if (process_id_ > 0) return;

  set_limit(RLIMIT_CPU, allowance.processor_s);
  if (used_bytes > 0) set_limit(RLIMIT_AS, used_bytes + allowance.memory_bytes);
  work_as_copy(work, writing_end.get());
}

Child::Child(const std::vector<std::string>& words, const File& input, const File& errors, const File* side_output) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);

  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES);
  const int side_source = side_output != nullptr ? side_output->descriptor() : -1;
  const int side_target = 3;
  int output = -1;
  if (g_spawn_async_with_pipes_and_fds(nullptr, arguments.data(), nullptr, flags, nullptr, nullptr, input.descriptor(),
                                       -1, errors.descriptor(), &side_source, &side_target,
                                       side_output != nullptr ? 1 : 0, &process_id_, nullptr, &output, nullptr,
                                       nullptr) != 0) {
    output_.emplace(Descriptor(output), input.name());
  }
}

bool Child::wait() {
  int status = 0;
  while (process_id_ > 0 && waitpid(process_id_, &status, 0) < 0 && errno == EINTR) {
  }
  process_id_ = 0;
  return status == 0;
}

Child::~Child() {
  if (process_id_ > 0) kill(process_id_, SIGKILL);
  wait();
}

}  // namespace hopscope
