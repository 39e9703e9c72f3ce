#pragma once

#include "engine/base/range.hpp"

namespace hopscope {

/// Sums over some frames of two signals, A and B, in one bin. `re` and `im` are those of conj(A) B.
///
/// Or, where only the loudest is kept: A's power, and its own real and imaginary part, in the frame in which it is
/// loudest.
struct CrossSums {
  static constexpr int floats = 4;

  float power_a = 0;
  float power_b = 0;
  float re = 0;
  float im = 0;

  // A column holds all bins' first member, then all their second, and so on.
  HOPSCOPE_HOST_DEVICE static CrossSums at(const float* column, int bins, int bin) {
    return {column[bin], column[bins + bin], column[2 * bins + bin], column[3 * bins + bin]};
  }
  HOPSCOPE_HOST_DEVICE void put(float* column, int bins, int bin) const {
    column[bin] = power_a;
    column[bins + bin] = power_b;
    column[2 * bins + bin] = re;
    column[3 * bins + bin] = im;
  }

  /// With those of later frames.
  HOPSCOPE_HOST_DEVICE CrossSums pooled_with(const CrossSums& later, bool keeps_loudest) const {
    if (keeps_loudest) return later.power_a > power_a ? later : *this;
    return {power_a + later.power_a, power_b + later.power_b, re + later.re, im + later.im};
  }
  /// The same for whole columns, in place.
  static void pool_columns(float* column, const float* later, int bins, bool keeps_loudest) {
    for (int bin = 0; bin < bins; ++bin)
      at(column, bins, bin).pooled_with(at(later, bins, bin), keeps_loudest).put(column, bins, bin);
  }
};

}  // namespace hopscope
