#pragma once

#include <cmath>
#include <span>

#include "engine/backend/backend.hpp"
#include "engine/dsp/hue.hpp"

/// From columns of CrossSums to hues, in a back end's memory.
namespace hopscope {

/// A row of pixels takes its hue from the loudest of these bins.
struct HueRow {
  std::int32_t first = 0;
  std::int32_t end = 0;
  float middle = 0;  ///< Of the row, in bins from the first.
};

/// Turns columns of sums into hues for a strip of a picture, which is laid out [row][pixel].
struct HueJob {
  Hue hue = Hue::level;
  int bins = 0;
  int size = 0;
  int fft_size = 0;
  int center_bin = 0;
  int first_x = 0;
  int width = 0;  ///< Of the whole picture.

  HOPSCOPE_HOST_DEVICE int loudest_bin(const float* column, HueRow row) const {
    int loudest = row.first < bins ? row.first : bins - 1;
    float most = 0;
    for (int bin = row.first; bin < row.end; ++bin) {
      const float power = column[bin] + column[bins + bin];
      loudest = power > most ? bin : loudest;
      most = power > most ? power : most;
    }
    return loudest;
  }

  /// What an angle is counted from, in turns. An FFT's phase is that at the frame's start, but at its middle all bins
  /// of a tone agree. And from one sample to the next, a tone on the row's own frequency turns by that.
  HOPSCOPE_HOST_DEVICE float origin_turns(HueRow row, int bin) const {
    if (hue == Hue::frequency)
      return (static_cast<float>(row.first - center_bin) + row.middle) / static_cast<float>(fft_size);
    if (hue != Hue::phase) return 0;
    const std::int64_t middle = size / 2;
    const double turns = static_cast<double>((bin - center_bin) * middle) * (1.0 / fft_size);
    return static_cast<float>(static_cast<double>(static_cast<std::int64_t>(turns)) - turns);
  }

  // Each of these is NaN for silence.
  HOPSCOPE_HOST_DEVICE static float balance_of(const CrossSums& sums) {
    const float least = 1e-12F * (sums.power_a + sums.power_b);
    return 10 * log10f(fmaxf(sums.power_b, least) / fmaxf(sums.power_a, least));
  }
  HOPSCOPE_HOST_DEVICE static float coherence_of(const CrossSums& sums) {
    const float root = sqrtf(sums.power_a) * sqrtf(sums.power_b);
    const float of_one_alone = sums.power_a + sums.power_b > 0 ? 0 : NAN;
    return root > 0 ? (sums.re / root) * (sums.re / root) + (sums.im / root) * (sums.im / root) : of_one_alone;
  }
  /// In the hue's own unit.
  HOPSCOPE_HOST_DEVICE float angle_of(const CrossSums& sums, float origin) const {
    return wrapped(turns_of(sums.re, sums.im) - origin) * static_cast<float>(hue == Hue::frequency ? size : 360);
  }

  /// The angle of a number, or NaN for zero. Unlike the library's atan2f, a loop over this runs in SIMD.
  HOPSCOPE_HOST_DEVICE static float turns_of(float re, float im) {
    const float across = fabsf(re);
    const float up = fabsf(im);
    const float x = (up < across ? up : across) / (up < across ? across : up);
    const float xx = x * x;
    // Abramowitz and Stegun, 4.4.49: within 2e-8.
    const float high = -0.0752896400F + xx * (0.0429096138F + xx * (-0.0161657367F + xx * 0.0028662257F));
    const float ratio =
        1 + xx * (-0.3333314528F + xx * (0.1999355085F + xx * (-0.1420889944F + xx * (0.1065626393F + xx * high))));
    constexpr float turns_per_radian = 0.15915494309F;
    const float from_diagonal = 0.125F - x * ratio * turns_per_radian;
    const float from_upright = 0.125F + copysignf(from_diagonal, across - up);
    return copysignf(0.25F - copysignf(from_upright, re), im);
  }

  /// From within one and a half turns of zero, to within a half.
  HOPSCOPE_HOST_DEVICE static float wrapped(float turns) {
    return turns - (turns > 0.5F ? 1.0F : 0.0F) + (turns < -0.5F ? 1.0F : 0.0F);
  }
};

/// Any thread may call.
class HueKernels : public Kernels {
 public:
  static constexpr std::string_view name = "hue";
  static HueKernels& on_cpu();
  /// Each pixel of the strip has its column's place among the sums, or -1 for none.
  virtual void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                         const Buffer& sums, Buffer& hues) = 0;
};

}  // namespace hopscope
