#pragma once

#include "engine/measure/measurement.hpp"

namespace hopscope {

/// Levels at evenly spaced frequencies, in an analysis's unit.
struct Spectrum {
  std::vector<float> levels_db;
  double step_hz = 0;
  int steps_per_bin = 1;  ///< Above 1 it is the continuous spectrum, and every so-manyth level is a bin's.

  double first_hz = 0;

  double hz_of(std::int64_t index) const { return first_hz + static_cast<double>(index) * step_hz; }
  /// Both ends included.
  Range between(double low_hz, double high_hz) const;
  /// The nearest. Nothing past the last.
  std::optional<float> level_at(double hz) const;

  struct Top {
    double hz;
    double db;
  };
  /// The peaks that stand well above the valleys on both their sides, highest first. A parabola places each.
  std::vector<Top> tops(double low_hz, double high_hz) const;
};

/// How many levels to take for each bin, so that a plot this wide can show the curve between the bins.
int steps_per_bin(const Analysis& analysis, double rate_hz, const Viewport& view, int width_px);
/// The same frames, padded so many times further.
Analysis with_steps(Analysis analysis, int steps_per_bin);

/// The columns hz, mean_db and max_db, for the bins between two frequencies.
std::string spectrum_table(const Measurement& measurement, double low_hz, double high_hz, Channel channel,
                           const LevelScale& scale);

}  // namespace hopscope
