#include "engine/dsp/viewport.hpp"

#include <algorithm>

namespace hopscope {
namespace {

struct Interval {
  double low;
  double high;
};

Interval slide_inside(Interval interval, Interval limits) {
  const double length = interval.high - interval.low;
  if (length >= (limits.high - limits.low) * (1 - 1e-9)) return limits;
  if (interval.low < limits.low) return {limits.low, limits.low + length};
  return interval.high > limits.high ? Interval{limits.high - length, limits.high} : interval;
}

}  // namespace

double Viewport::bottom_hz() const {
  return scale == Scale::log && low_hz <= 0 ? std::min(20.0, high_hz / 100) : low_hz;
}

double Viewport::frequency_at(double fraction) const {
  return unwarp(scale, std::lerp(warp(scale, bottom_hz()), warp(scale, high_hz), fraction));
}

double Viewport::fraction_of_frequency(double hz) const {
  const double bottom = warp(scale, bottom_hz());
  if (scale != Scale::linear) hz = std::max(hz, scale == Scale::log ? 1e-9 : 0.0);
  return (warp(scale, hz) - bottom) / (warp(scale, high_hz) - bottom);
}

Viewport Viewport::time_part(double from, double to, const Box& limits) const {
  const auto part = slide_inside({time_at(from), time_at(to)}, {limits.start_s, limits.end_s});
  return {{part.low, part.high, low_hz, high_hz}, scale};
}

Viewport Viewport::frequency_part(double from, double to, const Box& limits) const {
  // A log axis may go on below where it starts by default, down to a hundred-thousandth of the top.
  const double lowest_hz = scale == Scale::log ? std::max(limits.low_hz, limits.high_hz * 1e-5) : limits.low_hz;
  const double bottom = warp(scale, bottom_hz());
  const double top = warp(scale, high_hz);
  const auto part = slide_inside({std::lerp(bottom, top, from), std::lerp(bottom, top, to)},
                                 {warp(scale, lowest_hz), warp(scale, limits.high_hz)});
  return {{start_s, end_s, std::max(unwarp(scale, part.low), lowest_hz),
           std::min(unwarp(scale, part.high), limits.high_hz)},
          scale};
}

Viewport Viewport::slid_inside(const Box& limits) const {
  const Viewport in_time = end_s > limits.end_s ? time_part(0, 1, limits) : *this;
  return high_hz > limits.high_hz || low_hz < limits.low_hz ? in_time.frequency_part(0, 1, limits) : in_time;
}

}  // namespace hopscope
