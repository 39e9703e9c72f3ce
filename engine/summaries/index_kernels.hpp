#pragma once

#include <bit>
#include <cmath>
#include <span>

#include "engine/backend/backend.hpp"

/// Three acoustic indices of each bin over a run of frames. docs/indices.md has their formulas.
namespace hopscope {

/// The frames lie end to end, without overlap. A column holds all bins of one index, and then those of the next.
struct IndexColumn {
  static constexpr int frame_samples = 1024;
  static constexpr int bins = frame_samples / 2 + 1;
  static constexpr int frames = 128;
  static constexpr int samples = frames * frame_samples;

  enum Index { complexity, concentration, events_per_frame, indices };
  static constexpr int values = indices * bins;
};

/// Within 3e-5, for a normal number. Unlike the library's, a loop over this runs in SIMD, and all back ends agree.
HOPSCOPE_HOST_DEVICE inline float quick_log2(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const float x = std::bit_cast<float>((bits & 0x007FFFFF) | 0x3F800000) - 1;
  return static_cast<float>((bits >> 23) - 127) +
         x * (1.4419656F + x * (-0.7096632F + x * (0.4175969F + x * (-0.1962707F + x * 0.0463858F))));
}

/// Writes the indices of `Lanes` neighbouring bins. `powers` and `column` point at the first of those, and there are at
/// least two frames. It is always inlined, so that it gets its caller's instruction set.
template <int Lanes>
[[gnu::always_inline]] HOPSCOPE_HOST_DEVICE inline void index_bins(const float* powers, int frames, float* column) {
  constexpr float least_power = 1e-30F;
  constexpr float event_rise_log2 = 4;  // 12 dB, which steady noise reaches once in 8,000 frames.
  constexpr float whole_column_log2 = 7;
  static_assert(IndexColumn::frames == 1 << 7);
  const auto power_at = [&](int frame, int lane) {
    const float power = powers[frame * IndexColumn::bins + lane];
    return power > least_power ? power : least_power;
  };

  // NOLINTBEGIN(modernize-avoid-c-arrays): a GPU keeps these in registers.
  float last[Lanes], amplitudes[Lanes]{}, changes[Lanes]{}, sums[Lanes]{}, logs[Lanes]{}, weighted_logs[Lanes]{};
  float threshold[Lanes], events[Lanes]{};
  // NOLINTEND(modernize-avoid-c-arrays)
  for (int lane = 0; lane < Lanes; ++lane) last[lane] = sqrtf(power_at(0, lane));
  for (int frame = 0; frame < frames; ++frame) {
    for (int lane = 0; lane < Lanes; ++lane) {
      const float power = power_at(frame, lane);
      const float amplitude = sqrtf(power);
      const float log = quick_log2(power);
      changes[lane] += fabsf(amplitude - last[lane]);
      last[lane] = amplitude;
      amplitudes[lane] += amplitude;
      sums[lane] += power;
      logs[lane] += log;
      weighted_logs[lane] += power * log;
    }
  }

  const auto count = static_cast<float>(frames);
  for (int lane = 0; lane < Lanes; ++lane) threshold[lane] = exp2f(logs[lane] / count + event_rise_log2);
  for (int frame = 1; frame < frames; ++frame) {
    for (int lane = 0; lane < Lanes; ++lane) {
      const float is_above = powers[frame * IndexColumn::bins + lane] >= threshold[lane] ? 1 : 0;
      events[lane] += powers[(frame - 1) * IndexColumn::bins + lane] < threshold[lane] ? is_above : 0;
    }
  }

  for (int lane = 0; lane < Lanes; ++lane) {
    const float lacking_bits = weighted_logs[lane] / sums[lane] - quick_log2(sums[lane] / count);
    column[IndexColumn::complexity * IndexColumn::bins + lane] = changes[lane] / amplitudes[lane] * count / (count - 1);
    column[IndexColumn::concentration * IndexColumn::bins + lane] =
        lacking_bits > 0 ? lacking_bits / whole_column_log2 : 0;
    column[IndexColumn::events_per_frame * IndexColumn::bins + lane] = events[lane] / (count - 1);
  }
}

/// Any thread may call.
class IndexKernels : public Kernels {
 public:
  static constexpr std::string_view name = "indices";
  static IndexKernels& on_cpu();

  /// `powers` is laid out [frame][bin]. Writes a column for each run of its frames.
  virtual void index_runs(const Buffer& powers, std::span<const Range> runs, std::span<float> columns) = 0;
};

}  // namespace hopscope
