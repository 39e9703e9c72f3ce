#pragma once

#include <cmath>
#include <span>

#include "engine/backend/backend.hpp"
#include "engine/dsp/hue.hpp"

/// Sums over the complex spectra of two signals, A and B, in a back end's memory.
namespace hopscope {

/// Of one bin. `re` and `im` are those of conj(A) B.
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

  /// Each is a real and then an imaginary part.
  HOPSCOPE_HOST_DEVICE void add(const float* a, const float* b) {
    power_a += a[0] * a[0] + a[1] * a[1];
    power_b += b[0] * b[0] + b[1] * b[1];
    re += a[0] * b[0] + a[1] * b[1];
    im += a[0] * b[1] - a[1] * b[0];
  }
  /// In place of sums: the loudest value of A itself.
  HOPSCOPE_HOST_DEVICE void keep_if_louder(const float* a) {
    const float power = a[0] * a[0] + a[1] * a[1];
    const bool is_louder = power > power_a;
    re = is_louder ? a[0] : re;
    im = is_louder ? a[1] : im;
    power_a = is_louder ? power : power_a;
  }
};

/// Adds some frames to the columns that pool them.
struct CrossJob {
  ColumnGrid grid;
  ColumnRange columns;  ///< That the sums hold.
  FrameRange frames;    ///< That the spectra hold.
  int frame_floats = 0;
  int bins = 0;  ///< The lowest so many are summed.
  bool keeps_loudest = false;

  HOPSCOPE_HOST_DEVICE std::int64_t column_floats() const { return std::int64_t{CrossSums::floats} * bins; }
};

/// A row of pixels takes its hue from the loudest of these bins.
struct HueRow {
  std::int32_t first = 0;
  std::int32_t end = 0;
  float middle = 0;  ///< Of the row, in bins from the first.
};

/// Turns columns of sums into hues, laid out [row][pixel].
struct HueJob {
  Hue hue = Hue::level;
  int bins = 0;
  int size = 0;
  int fft_size = 0;

  /// NaN for silence.
  HOPSCOPE_HOST_DEVICE float value_of(const float* column, HueRow row) const {
    int loudest = -1;
    float most = 0;
    for (int bin = row.first; bin < row.end; ++bin) {
      const float power = column[bin] + column[bins + bin];
      loudest = power > most ? bin : loudest;
      most = power > most ? power : most;
    }
    if (loudest < 0) return NAN;

    const CrossSums sums = CrossSums::at(column, bins, loudest);
    if (hue == Hue::balance)
      return 10 * log10f(fmaxf(sums.power_b, 1e-12F * most) / fmaxf(sums.power_a, 1e-12F * most));
    if (hue == Hue::coherence) {
      const bool has_both = sums.power_a > 0 && sums.power_b > 0;
      const float root = sqrtf(sums.power_a) * sqrtf(sums.power_b);
      return has_both ? (sums.re / root) * (sums.re / root) + (sums.im / root) * (sums.im / root) : 0;
    }
    if (sums.re == 0 && sums.im == 0) return NAN;
    const float turns = turns_of(sums.re, sums.im);
    if (hue == Hue::phase_difference) return 360 * turns;
    if (hue == Hue::frequency) {
      const float row_turns = (static_cast<float>(row.first) + row.middle) / static_cast<float>(fft_size);
      return wrapped(turns - row_turns) * static_cast<float>(size);
    }
    // An FFT's phase is that at the frame's start. At its middle, all bins of a tone agree.
    const auto to_middle = static_cast<float>(std::int64_t{loudest} * (size / 2) % fft_size);
    return 360 * wrapped(turns + to_middle / static_cast<float>(fft_size));
  }

  /// The angle of a number that is not zero. The library's atan2f would take a third of a picture's time on a CPU.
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

  HOPSCOPE_HOST_DEVICE static float wrapped(float turns) { return turns - floorf(turns + 0.5F); }
};

/// Any thread may call.
class CrossKernels : public Kernels {
 public:
  static constexpr std::string_view name = "cross";
  static CrossKernels& on_cpu();

  virtual void add(const CrossJob& job, const Buffer& a, const Buffer& b, Buffer& sums) = 0;
  /// Each pixel has its column's place among the sums, or -1 for none.
  virtual void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                         const Buffer& sums, Buffer& hues) = 0;
};

}  // namespace hopscope
