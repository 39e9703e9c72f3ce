#include "engine/threads/alarm.hpp"

namespace hopscope {

std::stop_token Alarm::after(std::chrono::milliseconds delay) {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& quit) { watch(quit); });
  deadline_ = Clock::now() + delay;
  source_ = {};
  changed_.notify_one();
  return source_.get_token();
}

void Alarm::watch(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, quit, [this] { return deadline_.has_value(); })) {
    const auto deadline = *deadline_;
    const bool was_set_again = changed_.wait_until(lock, quit, deadline, [&] { return deadline_ != deadline; });
    if (was_set_again) continue;
    source_.request_stop();
    deadline_.reset();
  }
}

}  // namespace hopscope
