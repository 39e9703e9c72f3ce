#pragma once

#include <span>

#include "engine/backend/backend.hpp"
#include "engine/cpu/frame_fft.hpp"
#include "engine/cpu/spectrum_ops.hpp"

namespace hopscope::cpu {

/// A band as a weighted sum of the powers of neighbouring bins.
struct WeightedBins {
  BinRange bins;
  std::vector<float> weights;  ///< One for each.
};

/// Each frame's power in bands, summed while the frames still lie in the FFT's lanes. Putting every spectrum in order
/// first would cost as much as the FFT.
class LaneBands {
 public:
  /// Nothing where the lane FFT does not suit the size.
  static std::optional<LaneBands> plan(const Analysis& analysis, double rate_hz, std::span<const WeightedBins> bands);

  /// [frame][band], for frames that start at these samples, in rising order. Throws FileError or Cancelled.
  std::vector<float> sum(const Signal& signal, std::span<const std::int64_t> first_samples,
                         const std::stop_token& stop) const;

 private:
  LaneBands() = default;
  /// Writes the job's `frames` to their rows, but for those whose row is null.
  void sum_part(const ColumnJob& job, FrameRange frames, std::span<float* const> rows,
                const std::stop_token& stop) const;

  Analysis analysis_;
  std::shared_ptr<const FrameFft> fft_;
  std::vector<std::vector<WeightedSlot>> bands_;
};

}  // namespace hopscope::cpu
