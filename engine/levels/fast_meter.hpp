#pragma once

#include "engine/levels/band_levels.hpp"
#include "engine/levels/level_kernels.hpp"

namespace hopscope {

/// The display of a sound level meter with the time weighting Fast, and its two held maxima. It runs on from piece to
/// piece, and starts from rest after a gap.
class FastMeter {
 public:
  explicit FastMeter(const FrequencyAxis& axis);

  /// Its cells last at most 3 ms, which keeps the maximum within 0.05 dB of that of single samples.
  CellShape shape() const { return shape_; }
  /// In order of time. `follows` is false where the samples before these were not recorded.
  void add(const CellSquares& cells, SampleRange samples, bool follows, const SharedCalibration& calibration);
  /// The maxima since the last call, in dB that lack only this calibration's offset.
  MeterFigures take(const SharedCalibration& calibration);

 private:
  double rate_hz_;
  CellShape shape_;
  SharedCalibration calibration_;
  // Squares, with their calibration.
  double display_ = 0;
  double highest_display_ = -1;  ///< Negative without any samples.
  double highest_square_ = 0;
};

}  // namespace hopscope
