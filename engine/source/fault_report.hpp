#pragma once

#include <functional>
#include <mutex>
#include <string>

namespace hopscope {

/// Passes on the first fault that turns up in a recording after it was opened. Any thread may use it.
class FaultReport {
 public:
  using Listener = std::function<void(const std::string& sentence)>;

  void report(const std::string& sentence) {
    const std::scoped_lock lock(mutex_);
    if (!first_.empty()) return;
    first_ = sentence;
    if (listener_) listener_(first_);
  }

  /// The listener is called on the thread that reads, or at once if the fault has turned up already.
  void listen(Listener listener) {
    const std::scoped_lock lock(mutex_);
    listener_ = std::move(listener);
    if (!first_.empty()) listener_(first_);
  }

 private:
  std::mutex mutex_;
  std::string first_;
  Listener listener_;
};

}  // namespace hopscope
