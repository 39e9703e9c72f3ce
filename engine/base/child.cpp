#include "engine/base/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "engine/base/file.hpp"

namespace hopscope {

int Child::start(std::vector<std::string> words, const std::vector<int>& descriptors) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (auto& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // Copies with high numbers, so that putting one in its place cannot overwrite another.
  const auto count = static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;
  copies.reserve(count);
  for (const int descriptor : descriptors) copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, count));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < count; ++number)
    posix_spawn_file_actions_adddup2(&actions, copies[number].get(), number);
  const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) pid_ = 0;
  return error;
}

bool Child::wait() {
  int status = 0;
  while (pid_ > 0 && waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return status == 0;
}

Child::~Child() {
  if (pid_ > 0) kill(pid_, SIGKILL);
  wait();
}

}  // namespace hopscope
