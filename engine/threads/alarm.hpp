#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace hopscope {

/// Stops work by the clock. Its thread only sleeps, and starts at the first use.
class Alarm {
 public:
  /// A token that stops after this long. The token of the call before then never does.
  std::stop_token after(std::chrono::milliseconds delay);

 private:
  using Clock = std::chrono::steady_clock;
  void watch(const std::stop_token& quit);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Clock::time_point> deadline_;
  std::stop_source source_;
  std::jthread thread_;
};

}  // namespace hopscope
