#pragma once

#include <algorithm>
#include <cmath>

#include "engine/base/range.hpp"
#include "engine/dsp/viewport.hpp"

namespace hopscope {

/// A box's time, cut into intervals of one length. They count from 0, and the last may be shorter.
struct Intervals {
  Box box;
  double every_s = 0;  ///< 0 makes one interval.
  double rate_hz = 0;

  std::int64_t sample_at(double seconds) const { return std::llround(seconds * rate_hz); }
  Range all_samples() const { return {sample_at(box.start_s), sample_at(box.end_s)}; }

  /// Those after the last start at the box's end.
  double start_of(std::int64_t interval) const {
    if (every_s == 0) return interval == 0 ? box.start_s : box.end_s;
    return std::min(box.end_s, box.start_s + static_cast<double>(interval) * every_s);
  }
  Range samples_of(std::int64_t interval) const {
    return {sample_at(start_of(interval)), sample_at(start_of(interval + 1))};
  }
  std::int64_t interval_at(std::int64_t sample) const {
    const double seconds = static_cast<double>(sample) / rate_hz - box.start_s;
    return every_s == 0 ? 0 : static_cast<std::int64_t>(std::max(0.0, seconds / every_s));
  }
};

}  // namespace hopscope
