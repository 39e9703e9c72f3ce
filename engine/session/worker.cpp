#include "engine/session/worker.hpp"

#include <utility>

namespace hopscope {

Worker::Worker() : thread_([this](const std::stop_token& quit) { serve(quit); }) {}

Worker::~Worker() { cancel(); }

void Worker::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  running_.request_stop();
  waiting_.swap(job);
  wake_.notify_one();
}

void Worker::serve(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, quit, [this] { return waiting_ != nullptr; })) {
    Job job = std::exchange(waiting_, nullptr);
    running_ = {};
    const auto stop = running_.get_token();
    lock.unlock();
    job(stop);
    job = nullptr;
    lock.lock();
  }
}

}  // namespace hopscope
