#pragma once

#include "engine/base/text.hpp"
#include "engine/dsp/scale.hpp"

namespace hopscope {

template <>
struct EnumNames<Scale> {
  static constexpr std::array names{"linear", "log", "mel", "bark", "erb"};
};

/// A region of time and frequency.
struct Box {
  double start_s = 0;
  double end_s = 0;
  double low_hz = 0;
  double high_hz = 0;

  double duration_s() const { return end_s - start_s; }
  bool operator==(const Box&) const = default;
};

/// What a picture shows. Fractions run from 0 at the left or bottom edge to 1 at the right or top edge.
/// Pictures, axes and the pointer all map through this one type.
struct Viewport : Box {
  Scale scale = Scale::linear;

  /// low_hz, except that a log scale cannot start at 0 Hz and starts at 20 Hz or two decades below the top.
  double bottom_hz() const;
  double time_at(double fraction) const { return start_s + fraction * duration_s(); }
  double fraction_of_time(double seconds) const { return (seconds - start_s) / duration_s(); }
  double frequency_at(double fraction) const;
  double fraction_of_frequency(double hz) const;

  /// The part between two fractions, which may lie outside [0, 1], slid and cut to stay inside `limits`.
  Viewport time_part(double from, double to, const Box& limits) const;
  Viewport frequency_part(double from, double to, const Box& limits) const;

  /// Itself, slid back and cut where it ends later than `limits`, or leaves their band.
  Viewport slid_inside(const Box& limits) const;

  bool operator==(const Viewport&) const = default;
};

}  // namespace hopscope
