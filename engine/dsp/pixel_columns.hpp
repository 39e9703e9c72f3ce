#pragma once

#include <vector>

#include "engine/dsp/grid.hpp"

namespace hopscope {

/// The pixels of a time axis on a grid fixed to the signal: pixel x starts at sample (first + x + phase) * samples.
/// The values are rounded so that views a whole number of pixels apart get the very same phase and spacing.
struct PixelGrid {
  double samples = 1;
  double phase = 0;
  std::int64_t first = 0;
  int width = 0;

  static PixelGrid of(double start_sample, double end_sample, int width);
};

/// The column that each pixel shows.
struct PixelColumns {
  static constexpr std::int64_t none = -(std::int64_t{1} << 62);  ///< For a pixel outside the signal, or in a gap.

  ColumnGrid grid;
  std::vector<std::int64_t> of_pixel;  ///< Never decreasing, but for `none`.

  static PixelColumns of(const PixelGrid& pixels, const FrameGrid& frames, std::int64_t signal_length);
  /// The columns that these pixels show.
  ColumnRange columns(PixelRange pixels) const;
};

}  // namespace hopscope
