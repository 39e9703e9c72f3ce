#include "engine/platform/child.hpp"

#include <glib.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

namespace hopscope {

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
