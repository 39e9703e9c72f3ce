#pragma once

#include "engine/audio/calibration.hpp"
#include "engine/dsp/bands.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/render/backend.hpp"

/// Sound levels in bands over time, by Welch's method. docs/numbers.md has the definitions.
namespace hopscope {

struct LevelsRequest {
  Signal signal;
  Analysis analysis;  ///< With the unit `psd`, levels are for each hertz.
  Box box;
  BandSet band_set = BandSet::broadband;
  Weighting weighting = Weighting::z;
  double every_s = 0;  ///< 0 makes one interval.
  std::vector<double> percents = {};
  Response response = {};
  bool wants_overall = false;

  /// A window of a second, or of an interval where that is shorter, with half of it as the hop.
  void use_usual_frames();
  /// Throws UsageError where there are none.
  std::vector<LevelBand> bands() const;
  /// Roughly, for a whole scan.
  double estimate_ms(const Backend& backend) const;

  bool operator==(const LevelsRequest&) const = default;
};

/// In dB, and lacking only a calibration's offset.
struct IntervalLevels {
  double start_s = 0;
  double end_s = 0;
  double first_recorded_s = 0;
  std::vector<float> mean_db;                     ///< For each band.
  std::vector<std::vector<float>> percentile_db;  ///< For each of the request's percents.
};

/// Passes on each interval that holds a recording, in order, and in bounded memory. Returns the levels of all of them
/// together, if those are wanted and there are any. Throws UsageError, FileError or Cancelled.
std::optional<IntervalLevels> scan_levels(Backend& backend, const LevelsRequest& request,
                                          const std::function<void(const IntervalLevels&)>& on_interval,
                                          const std::stop_token& stop = {}, const Progress& progress = {});

}  // namespace hopscope
