#pragma once

#include <mutex>

namespace hopscope {

/// For what the whole process shares. A fork waits until no thread holds one of these, since the child would inherit it
/// locked. Python's data loaders fork while other threads work.
class ProcessMutex {
 public:
  void lock();
  void unlock();

 private:
  std::mutex own_;
};

}  // namespace hopscope
