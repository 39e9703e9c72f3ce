#include "engine/listen/live_history.hpp"

#include <algorithm>
#include <utility>

#include "engine/audio/writing/sound_file.hpp"

namespace hopscope {
namespace {

class FinishedHistory final : public Recording {
 public:
  explicit FinishedHistory(std::shared_ptr<const LiveHistory> history)
      : Recording(history->rate_hz(), history->channels()), history_(std::move(history)) {}

  std::int64_t length() const override { return history_->length() - history_->oldest(); }
  void read(Range range, float* out) const override {
    history_->read({range.begin + history_->oldest(), range.end + history_->oldest()}, out);
  }

 private:
  std::shared_ptr<const LiveHistory> history_;
};

}  // namespace

LiveHistory::LiveHistory(int rate_hz, int channels, std::int64_t samples)
    : Recording(rate_hz, channels),
      capacity_(samples / channels),
      ring_(std::make_unique_for_overwrite<float[]>(samples)) {}

void LiveHistory::append(std::span<float> samples) {
  zero_non_finite(samples);
  const std::scoped_lock lock(mutex_);
  while (std::ssize(samples) >= channels()) {
    const auto frames = std::min(std::ssize(samples) / channels(), capacity_ - length_ % capacity_);
    std::copy_n(samples.begin(), frames * channels(), &ring_[length_ % capacity_ * channels()]);
    samples = samples.subspan(frames * channels());
    length_ += frames;
  }
}

void LiveHistory::read(Range range, float* out) const {
  const std::scoped_lock lock(mutex_);
  const auto forgotten = range.within({0, oldest()}).size();
  out = std::fill_n(out, forgotten * channels(), 0.0F);
  for (auto at = range.begin + forgotten; at < range.end;) {
    const auto frames = std::min(range.end - at, capacity_ - at % capacity_);
    out = std::copy_n(&ring_[at % capacity_ * channels()], frames * channels(), out);
    at += frames;
  }
}

std::shared_ptr<const Recording> finished_recording(std::shared_ptr<const LiveHistory> history) {
  return std::make_shared<FinishedHistory>(std::move(history));
}

double DropDetector::observe(double clock_s, double received_s) {
  // Late samples catch up and lost ones do not, so only the least lag of a period counts. Comparing each period
  // with the last one allows for the slow drift between two clocks.
  constexpr double period_s = 1;
  constexpr double jitter_s = 0.04;
  least_lag_s_ = std::min(least_lag_s_, clock_s - received_s);
  if (period_end_s_ == 0) period_end_s_ = clock_s + period_s;
  if (clock_s < period_end_s_ || clock_s > period_end_s_ + period_s / 2) {
    if (clock_s >= period_end_s_) period_end_s_ = clock_s + period_s;  // After a stall, give the backlog time to come.
    return 0;
  }
  period_end_s_ = clock_s + period_s;
  const double growth_s = least_lag_s_ - usual_lag_s_;
  usual_lag_s_ = std::exchange(least_lag_s_, 1e300);
  return growth_s > jitter_s ? growth_s : 0;
}

}  // namespace hopscope
