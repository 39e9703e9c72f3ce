#include "engine/levels/intervals.hpp"

#include <algorithm>

#include "engine/scan/box_in_signal.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

Intervals::Intervals(const Signal& signal, const Box& box, double every_s)
    : box_(cut_to_signal(box, signal, "The range")),
      every_s_(every_s),
      rate_hz_(signal.rate_hz()),
      timeline_(dynamic_cast<const Timeline*>(signal.recording.get())) {}

double Intervals::elapsed_s(double seconds) const {
  return timeline_ != nullptr ? timeline_->elapsed_s(seconds) : seconds;
}

double Intervals::start_of(std::int64_t interval) const {
  if (interval == 0) return box_.start_s;
  if (every_s_ == 0) return box_.end_s;
  const double since_first_file_s = elapsed_s(box_.start_s) + static_cast<double>(interval) * every_s_;
  return std::min(box_.end_s, timeline_ != nullptr ? timeline_->seconds_of(0, since_first_file_s) : since_first_file_s);
}

std::int64_t Intervals::interval_at(std::int64_t sample) const {
  const double seconds = elapsed_s(static_cast<double>(sample) / rate_hz_) - elapsed_s(box_.start_s);
  return every_s_ == 0 ? 0 : static_cast<std::int64_t>(std::max(0.0, seconds / every_s_));
}

}  // namespace hopscope
