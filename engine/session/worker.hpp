#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace hopscope {

/// A thread on which the latest job wins: a new one replaces the one that is waiting. Jobs must not throw.
class Worker {
 public:
  using Job = std::function<void(const std::stop_token& stop)>;

  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Stops the running job and waits for it.
  ~Worker();

  /// Also asks the running job to stop.
  void submit(Job job);
  void cancel() { submit(nullptr); }

 private:
  void serve(const std::stop_token& quit);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  Job waiting_;
  std::stop_source running_;
  std::jthread thread_;
};

}  // namespace hopscope
