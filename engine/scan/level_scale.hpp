#pragma once

#include <span>

#include "engine/dsp/analysis.hpp"
#include "engine/source/calibration.hpp"

namespace hopscope {

/// A full-scale sine reads 0 dBFS, and has a mean square this much lower.
constexpr double sine_crest_db = 3.0102999566398120;

/// How an analysis's levels are shown. Columns and summaries never depend on it, so changing it needs no FFT.
struct LevelScale {
  Unit unit = Unit::dbfs;
  SharedCalibration calibration = nullptr;
  std::string sample_unit = {};  ///< Of measured data. It changes only the label.

  /// What is added to a level at this frequency.
  double offset_db(double hz) const;
  /// To levels that lie `step_hz` apart, from `first_hz` up. Silence stays at the floor.
  void apply(std::span<float> levels_db, double step_hz, double first_hz = 0) const;
  /// "dBFS", "dB re 1 V peak", or "dB re 1 µPa²/Hz".
  std::string label() const;

  bool operator==(const LevelScale&) const = default;
};

}  // namespace hopscope
