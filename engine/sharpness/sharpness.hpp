#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/scan/backends.hpp"

namespace hopscope {

/// How concentrated a box's picture is at each power of two. docs/methods.md describes the measure.
struct SharpnessCurve {
  static constexpr int smallest_size = 16;
  static constexpr int largest_size = 65536;

  struct Point {
    int size = 0;
    /// Rényi entropy below that of an even picture. One more bit is a picture that covers half the area.
    double bits = 0;
  };
  /// By rising size. Sizes that are too long for the box, or too coarse for its band, are left out.
  std::vector<Point> points;
  /// The highest point's; or, for plain noise, silence and a box without points, as near to the default as suits.
  int best_size = Analysis().size;
};

/// A long box is judged by its most eventful stretches, so the work has a bound of about ten million samples read.
/// Throws Cancelled.
SharpnessCurve measure_sharpness(const Backends& backends, const Signal& whole, const Window& window, const Box& box,
                                 const std::stop_token& stop = {}, const Progress& progress = {});

}  // namespace hopscope
