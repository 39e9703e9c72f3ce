#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace hopscope {

/// A running program, killed if it has not been waited for.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// It gets these descriptors as its 0, 1, 2 and so on, and no shell. Returns errno's value for a failure, or 0.
  int start(std::vector<std::string> words, const std::vector<int>& descriptors);
  /// Whether it succeeded.
  bool wait();

 private:
  pid_t pid_ = 0;
};

}  // namespace hopscope
