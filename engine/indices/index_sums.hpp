#pragma once

#include <span>
#include <vector>

#include "engine/base/frequency_axis.hpp"

/// The summary indices of soundscape ecology. docs/indices.md has their formulas.
namespace hopscope {

/// NaN where one has no meaning, as in silence.
struct AcousticIndices {
  double aci = NAN;
  double ndsi = NAN;
  double bi = NAN;
  double adi = NAN;
  double temporal_entropy = NAN;
  double spectral_entropy = NAN;
  double events_per_s = NAN;
};

/// Gathers one interval's frames. All go to `add`, and then all once more to `count_loud_cells`.
class IndexSums {
 public:
  static constexpr int size = 1024;
  static constexpr int hop = 512;
  static constexpr int bins = size / 2;  ///< Without the one at half the rate.

  explicit IndexSums(double rate_hz);

  /// A frame's amplitude in each bin, and the largest magnitude among its first hop's samples. It is compared with the
  /// frame before only if it `follows` that.
  void add(std::span<const float> amplitudes, float envelope, bool follows);
  void count_loud_cells(std::span<const float> amplitudes);
  AcousticIndices indices() const;

 private:
  /// From the lower frequency up to, but without, the higher.
  BinRange bins_from(double low_hz, double high_hz) const;
  double ndsi() const;
  double bioacoustic_index() const;
  double diversity() const;
  double events_per_s() const;

  FrequencyAxis axis_;
  // For each bin.
  std::vector<double> amplitudes_;
  std::vector<double> powers_;
  std::vector<double> changes_;
  std::vector<std::int32_t> loud_cells_;
  std::vector<float> last_;
  std::vector<float> highest_;
  float loud_amplitude_ = -1;  ///< Negative until the second round.
  // For each frame.
  std::vector<double> envelope_powers_;
  std::vector<bool> follows_;
};

}  // namespace hopscope
