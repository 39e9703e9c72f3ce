#pragma once

#include "engine/levels/band_levels.hpp"

/// The numbers behind the plots of a noise report. docs/numbers.md has their definitions.
namespace hopscope {

enum class LevelPlotKind { time, bands, density };
template <>
struct EnumNames<LevelPlotKind> {
  static constexpr std::array names{"time", "bands", "density"};
};

/// Its levels are calibrated, and its size does not depend on the length of the recording.
struct LevelReport {
  struct Point {
    double place = 0;  ///< In seconds, or else a band's number.
    float db = 0;      ///< NaN for a gap.
  };
  struct Curve {
    std::optional<double> percent;  ///< Nothing for the mean.
    std::vector<Point> points = {};
    float overall_db = NAN;  ///< Over time, that of all intervals together.
  };

  LevelPlotKind kind = LevelPlotKind::time;
  Box box;
  Weighting weighting = Weighting::z;
  std::string unit;
  std::vector<LevelBand> bands;
  std::vector<Curve> curves;  ///< The mean first.
  double recorded_s = 0;
  double interval_s = 0;  ///< The most that was recorded in one interval.
  double spread_s = 0;    ///< The averaging time of the levels that the percentiles are of.

  /// Of the density plot: [band][dB], the share of the time for each whole dB from `lowest_db` up.
  std::vector<std::vector<float>> shares;
  int lowest_db = 0;
};

/// With what this plot needs, and its usual bands and interval where those are left open. Throws UsageError.
LevelsRequest for_plot(LevelsRequest request, LevelPlotKind kind);
const char* usual_percents(LevelPlotKind kind);

/// For a request from `for_plot`. Throws as scan_levels does, and UsageError where there is nothing to plot.
LevelReport report_levels(const Backends& backends, const LevelsRequest& request, LevelPlotKind kind,
                          const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope
