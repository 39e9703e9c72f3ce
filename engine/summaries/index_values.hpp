#pragma once

#include <algorithm>
#include <array>

#include "engine/summaries/index_kernels.hpp"

namespace hopscope {

/// What false colour shows of a pixel: complexity, concentration and events per minute. NaN where nothing is known.
using IndexValues = std::array<float, IndexColumn::indices>;

/// From those of an IndexColumn, which counts its events for each frame.
inline IndexValues with_events_per_minute(IndexValues values, double rate_hz) {
  values[IndexColumn::events_per_frame] *= static_cast<float>(60 * rate_hz / IndexColumn::frame_samples);
  return values;
}

/// How indices become red, green and blue. It is fixed, so that days and sites can be compared. Steady noise lies just
/// below it, and so is black.
struct IndexScale {
  IndexValues low;
  IndexValues high;

  explicit IndexScale(double rate_hz)
      : low(with_events_per_minute({0.64F, 0.11F, 0.002F}, rate_hz)),
        high(with_events_per_minute({1.1F, 0.65F, 0.07F}, rate_hz)) {}

  /// From 0 to 255, for a share of the way up the scale. It rises quickly at first, since the mean of a long time is
  /// small even in a chorus.
  static int brightness(float share) { return static_cast<int>(255 * std::sqrt(std::clamp(share, 0.0F, 1.0F))); }

  /// As 0xRRGGBB, for values that are known.
  std::uint32_t colour_of(const IndexValues& values) const {
    std::uint32_t colour = 0;
    for (std::size_t index = 0; index < values.size(); ++index)
      colour = colour << 8 | brightness((values[index] - low[index]) / (high[index] - low[index]));
    return colour;
  }
};

}  // namespace hopscope
