#pragma once

#include <cmath>

#include "engine/base/range.hpp"

namespace hopscope {

/// Where frames lie in a signal, in samples.
struct FrameGrid {
  std::int64_t hop = 1;
  int size = 0;
  std::int64_t first_sample = 0;  ///< Of frame 0; negative for centred frames.
  double first_position = 0;      ///< Where frame 0 sits on the time axis.
  std::int64_t count = 0;

  static FrameGrid of(std::int64_t length, int size, std::int64_t hop, bool centered) {
    if (centered) return {hop, size, -(size / 2), 0, length > 0 ? 1 + length / hop : 0};
    return {hop, size, 0, size / 2.0, length >= size ? 1 + (length - size) / hop : 0};
  }

  HOPSCOPE_HOST_DEVICE std::int64_t start(std::int64_t frame) const { return first_sample + frame * hop; }
  double position(std::int64_t frame) const { return first_position + static_cast<double>(frame * hop); }
  /// The fractional frame number at a position.
  double frame_at(double position) const { return (position - first_position) / static_cast<double>(hop); }
  SampleRange samples(FrameRange frames) const { return {start(frames.begin), start(frames.end - 1) + size}; }

  /// The frames that sit from one position to another, both included.
  FrameRange between(double from, double to) const {
    const FrameRange frames{std::llround(std::ceil(frame_at(from) - 1e-7)),
                            std::llround(std::floor(frame_at(to) + 1e-7)) + 1};
    return frames.within({0, count});
  }
};

/// Which frames each column pools. The grid is fixed to the signal, so a pan keeps every column.
/// Columns lie `step` frames apart and each takes the ceil(step) frames nearest to its middle. Neighbours may
/// thus share a frame, but none is skipped and all columns pool equally many, which keeps noise free of stripes.
struct ColumnGrid {
  double origin = 0;  ///< Column c starts at frame ceil(origin + c * step).
  double step = 1;
  std::int64_t frames_per_column = 1;
  std::int64_t frame_count = 0;
  /// A frame that sits exactly on the signal's end, and so in no pixel, joins the column before it.
  bool adopts_last_frame = false;

  static ColumnGrid one_per_frame(std::int64_t frame_count) { return {0, 1, 1, frame_count, false}; }

  HOPSCOPE_HOST_DEVICE FrameRange frames(std::int64_t column) const {
    const auto first = static_cast<std::int64_t>(ceil(fma(static_cast<double>(column), step, origin)));
    const std::int64_t end = first + frames_per_column;
    return Range{first, adopts_last_frame && end == frame_count - 1 ? end + 1 : end}.within({0, frame_count});
  }
  FrameRange frames(ColumnRange columns) const { return {frames(columns.begin).begin, frames(columns.end - 1).end}; }
  /// The columns that pool any of these frames.
  ColumnRange columns(FrameRange frames) const {
    if (frames.empty()) return {};
    return {first_column_from(frames.begin - frames_per_column + 1), first_column_from(frames.end)};
  }
  /// The first that starts at this frame or later.
  std::int64_t first_column_from(std::int64_t frame) const {
    std::int64_t column = std::llround(std::floor((static_cast<double>(frame - 1) - origin) / step)) - 1;
    while (std::llround(std::ceil(std::fma(static_cast<double>(column), step, origin))) < frame) ++column;
    return column;
  }
  HOPSCOPE_HOST_DEVICE std::int64_t most_frames() const { return frames_per_column + (adopts_last_frame ? 1 : 0); }
};

}  // namespace hopscope
