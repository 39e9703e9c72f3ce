#pragma once

#include "engine/measure/measurement.hpp"

namespace hopscope {

/// What a box says about the sound in it, as opposed to the box. docs/numbers.md defines each. NaN is "no value".
struct SoundFigures : Measurement {
  static constexpr std::array percents{5, 25, 50, 75, 95};
  using Percentiles = std::array<double, percents.size()>;

  Percentiles energy_hz{NAN, NAN, NAN, NAN, NAN};  ///< Below which those shares of the energy lie.
  Percentiles energy_s{NAN, NAN, NAN, NAN, NAN};
  double start_hz = NAN;
  double end_hz = NAN;
  /// When the sound has those two frequencies.
  double start_hz_s = NAN;
  double end_hz_s = NAN;
  double snr_db = NAN;
  double entropy_bits = NAN;
  double thd_percent = NAN;
  std::int64_t clipped_samples = 0;
  /// For each of figure_fields() that has a way to measure of its own.
  std::vector<std::pair<const struct FigureField*, double>> further = {};
  double removed_offset = 0;  ///< The DC offset that was taken off before all but the samples' own figures.

  SharedCalibration calibration = nullptr;  ///< That of the box's first recorded sample.
  std::string sample_unit = {};             ///< Of measured data.
  bool is_complex = false;                  ///< A tone's amplitude is then its RMS value.
  // These two lack only its offset.
  double rms_db = NAN;
  double sample_peak_db = NAN;

  /// Of the strongest tone, as a mean square and under the calibration.
  double peak_level_db() const;
  /// The RMS value that has this level, in amplitude_unit().
  double amplitude_of(double level_db) const;
  std::string amplitude_unit() const { return amplitude_unit_of(calibration, sample_unit); }
  std::string level_unit() const { return level_unit_of(calibration, sample_unit); }
};

/// From the signal's unscaled samples. A response corrects rms_db alone. Throws as measure does.
SoundFigures measure_sound(const Backends& backends, const Signal& signal, const Analysis& analysis, const Box& box,
                           const CalibrationMap& calibrations = {}, const std::stop_token& stop = {},
                           const Progress& progress = {});
/// The same as one part of a scan, which must be of the unscaled signal too.
SoundFigures measure_sound(const FrameReader& reader, const Signal& unscaled, const Analysis& analysis, const Box& box,
                           const CalibrationMap& calibrations);

struct SpectrumTop {
  double bin = 0;
  double db = 0;
};
/// Between the bins, by a parabola through the levels of the strongest among `bins` and its neighbours.
SpectrumTop strongest_top(std::span<const float> power, BinRange bins);

}  // namespace hopscope
