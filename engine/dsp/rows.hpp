#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/frequency_axis.hpp"
#include "engine/base/range.hpp"

namespace hopscope {

struct Viewport;

/// A pixel row shows `weight` times the greatest power among the bins [first, end).
struct RowBins {
  std::int32_t first = 0;
  std::int32_t end = 0;
  float weight = 1;
  /// Where there are any, it shows the greatest among these points between the bins instead.
  std::int32_t points = 0;
  float offset = 0;
  float step = 0;

  /// In bins from first + 1.
  HOPSCOPE_HOST_DEVICE float place_of(int point) const { return offset + static_cast<float>(point) * step; }
};

/// The row table, top row first. Each row takes as many bins as it is tall, rounded up, nearest to its middle:
/// no bin in view is skipped, and only rows wholly off the axis are empty.
std::vector<RowBins> row_table(const Viewport& view, int height, int fft_size, const FrequencyAxis& axis);

}  // namespace hopscope
