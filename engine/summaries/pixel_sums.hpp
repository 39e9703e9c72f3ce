#pragma once

#include "engine/dsp/pixel_columns.hpp"
#include "engine/summaries/packed_columns.hpp"

namespace hopscope {

/// Pools columns into pixels. A column belongs to the pixel that its middle lies in. A pixel that gets none shows those
/// that reach into it.
class PixelSums {
 public:
  /// `out` has a column for each of the pixels.
  PixelSums(const PixelGrid& grid, PixelRange pixels, Pool pool, std::span<float> out);

  /// It changes only pixels within `own`.
  void add(Range own, SampleRange samples, const PackedColumn& column);
  ColumnSum& at(std::int64_t x) { return sums_[x - pixels_.begin].sum; }
  /// Gives this value to the pixels that have got nothing.
  void fill_empty(float value);

 private:
  struct Pixel {
    ColumnSum sum;
    bool has_own = false;
  };

  std::int64_t pixel_at(double sample) const;

  PixelGrid grid_;
  PixelRange pixels_;
  std::span<float> out_;
  std::vector<Pixel> sums_;
};

}  // namespace hopscope
