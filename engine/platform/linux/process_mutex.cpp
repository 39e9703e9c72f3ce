#include "engine/platform/process_mutex.hpp"

#include <pthread.h>

#include <memory>
#include <shared_mutex>

namespace hopscope {
namespace {

/// Every holder of a ProcessMutex shares it, and a fork takes it alone.
std::shared_mutex fork_gate;

// The child's one thread counts as another than the one that locked the gate,
// so it makes a new one.
[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { fork_gate.lock(); }, [] { fork_gate.unlock(); }, [] { std::construct_at(&fork_gate); });

}  // namespace

void ProcessMutex::lock() {
  fork_gate.lock_shared();
  own_.lock();
}

void ProcessMutex::unlock() {
  own_.unlock();
  fork_gate.unlock_shared();
}

}  // namespace hopscope
