#pragma once

#include "engine/dsp/bands.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/scan/backends.hpp"
#include "engine/source/calibration.hpp"

enum class LevelMethod {
  energy,  ///< Every recorded sample counts once. Of the analysis only the size matters, for the resolution.
  welch,   ///< The mean of windowed frames, as other tools give it.
};

/// Sound levels in bands over time. docs/numbers.md has the definitions.
namespace hopscope {

struct LevelsRequest {
  Signal signal;      ///< Its unscaled samples are measured.
  Analysis analysis;  ///< With the unit `psd`, levels are for each hertz.
  Box box;
  BandSet band_set = BandSet::broadband;
  Weighting weighting = Weighting::z;
  double every_s = 0;  ///< 0 makes one interval.
  std::vector<double> percents = {};
  CalibrationMap calibrations = {};
  bool wants_overall = false;
  LevelMethod method = LevelMethod::energy;
  bool wants_meter = false;  ///< Each interval's MeterFigures, where they have a meaning.

  /// Frames of a second, or of an interval where that is shorter.
  void use_usual_frames();
  /// Throws UsageError where there are none.
  std::vector<LevelBand> bands() const;
  /// Whether the one band is the whole signal, unweighted and without percentiles, so that only a response needs a
  /// transform.
  bool is_plain_sum() const;

  /// They need one band, and no density.
  bool gets_meter() const { return wants_meter && band_set == BandSet::broadband && analysis.unit != Unit::psd; }

  /// Whether most of the work is on frames that a back end transforms.
  bool has_long_runs_of_frames() const;
  /// The window, size and hop that most of the work goes into.
  Analysis main_frames() const;
  /// Roughly, for a whole scan.
  double estimate_ms(const Backend& backend) const;

  bool operator==(const LevelsRequest&) const = default;
};

/// What a sound level meter holds. NaN where it was not measured.
struct MeterFigures {
  float peak_db = NAN;
  float max_fast_db = NAN;
};

/// In dB, and lacking only the calibration's offset.
struct IntervalLevels {
  double start_s = 0;
  double end_s = 0;
  double first_recorded_s = 0;
  SharedCalibration calibration = nullptr;        ///< That of its first recorded sample.
  std::vector<float> mean_db;                     ///< For each band.
  std::vector<std::vector<float>> percentile_db;  ///< For each of the request's percents.
  double recorded_s = 0;
  MeterFigures meter = {};
};

/// Passes on each interval that holds a recording, in order, and in bounded memory. One within which the unit changes
/// is cut there. Returns the levels of all of them together, if those are wanted, and there are some of one unit.
/// Throws UsageError, FileError or Cancelled.
std::optional<IntervalLevels> scan_levels(const Backends& backends, const LevelsRequest& request,
                                          const std::function<void(const IntervalLevels&)>& on_interval,
                                          const std::stop_token& stop = {}, const Progress& progress = {});

}  // namespace hopscope
