#pragma once

#include <cmath>

#include "engine/base/range.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

class Timeline;

/// A box's time, cut into intervals of one length. They count from 0, and the last may be shorter.
///
/// The time of closed gaps passes too, so that an hour is an hour however the files are shown. An interval then has
/// less of the signal's time, or none.
class Intervals {
 public:
  /// An `every_s` of 0 makes one interval. The signal's recording must outlive this. Throws UsageError for a box
  /// outside the signal.
  Intervals(const Signal& signal, const Box& box, double every_s);

  /// Cut to the signal.
  const Box& box() const { return box_; }
  std::int64_t sample_at(double seconds) const { return std::llround(seconds * rate_hz_); }
  Range all_samples() const { return {sample_at(box_.start_s), sample_at(box_.end_s)}; }

  /// Those after the last start at the box's end.
  double start_of(std::int64_t interval) const;
  Range samples_of(std::int64_t interval) const {
    return {sample_at(start_of(interval)), sample_at(start_of(interval + 1))};
  }
  /// On a border it may give the earlier one.
  std::int64_t interval_at(std::int64_t sample) const;

 private:
  double elapsed_s(double seconds) const;

  Box box_;
  double every_s_;
  double rate_hz_;
  const Timeline* timeline_;  ///< Null for any other recording.
};

}  // namespace hopscope
