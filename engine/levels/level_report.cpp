#include "engine/levels/level_report.hpp"

#include <fmt/core.h>

#include "engine/dsp/levels.hpp"
#include "engine/levels/band_histograms.hpp"
#include "engine/levels/levels_table.hpp"
#include "engine/scan/box_in_signal.hpp"

namespace hopscope {
namespace {

/// The shortest round length that is at least this long.
double round_interval_s(double least_s) {
  for (const double seconds :
       {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.125, 0.5, 1.0, 5.0, 10.0, 30.0, 60.0, 300.0, 900.0, 3600.0, 21600.0}) {
    if (seconds >= least_s) return seconds;
  }
  return StartTime::seconds_per_day;
}

/// How long each spectrum of a density is. A minute is usual, but a short recording would then have too few.
double usual_spectrum_s(double recorded_s) {
  if (recorded_s >= 7200) return 60;
  if (recorded_s >= 600) return 10;
  return recorded_s >= 10 ? 1 : 0.125;
}

float with_offset(float db, const SharedCalibration& calibration) {
  return db > floor_db ? db + static_cast<float>(offset_db_of(calibration)) : floor_db;
}

/// Line 0 is the mean, and the percentiles follow.
float level_of(const IntervalLevels& levels, std::size_t line, std::size_t band) {
  return with_offset((line == 0 ? levels.mean_db : levels.percentile_db[line - 1])[band], levels.calibration);
}

/// Makes a curve of any number of intervals. Of those that share one of its columns, it keeps the lowest and the
/// highest, and so looks as all of them would.
class ThinnedCurve {
 public:
  ThinnedCurve(const Box& box, std::vector<LevelReport::Point>& points) : box_(box), points_(&points) {}

  void add(const IntervalLevels& levels, float db) {
    constexpr double columns = 4000;
    const LevelReport::Point point{(levels.start_s + levels.end_s) / 2, db};
    const auto column = static_cast<std::int64_t>((point.place - box_.start_s) / box_.duration_s() * columns);
    const double skipped_s = levels.start_s - std::exchange(reached_s_, levels.end_s);
    if (column != std::exchange(column_, column)) {
      if (!points_->empty() && skipped_s > box_.duration_s() / columns / 2) points_->push_back({point.place, NAN});
      first_of_column_ = points_->size();
    }
    points_->push_back(point);
    if (points_->size() - first_of_column_ < 3) return;

    const auto own = std::span(*points_).last(3);
    const auto [lowest, highest] = std::ranges::minmax(own, {}, &LevelReport::Point::db);
    own[0] = lowest.place <= highest.place ? lowest : highest;
    own[1] = lowest.place <= highest.place ? highest : lowest;
    points_->pop_back();
  }

 private:
  Box box_;
  std::vector<LevelReport::Point>* points_;
  std::int64_t column_ = -1;
  std::size_t first_of_column_ = 0;
  double reached_s_ = 0;
};

/// Each interval counts for as long as it was recorded.
void add_spread(LevelReport& report, const BandHistograms& histograms) {
  for (LevelReport::Curve& curve : std::span(report.curves).subspan(1)) {
    const double weight = curve.percent.value_or(0) / 100 * histograms.total_weight();
    for (std::size_t band = 0; band < report.bands.size(); ++band)
      curve.points.push_back({static_cast<double>(band), histograms.level_past(band, weight)});
  }
  if (report.kind != LevelPlotKind::density) return;

  // The rarest thousandth at either end does not widen the range, nor does silence.
  constexpr int widest_db = 140;
  float lowest_db = INFINITY;
  float highest_db = floor_db;
  for (std::size_t band = 0; band < report.bands.size(); ++band) {
    if (report.bands[band].center_hz == 0) continue;
    highest_db = std::max(highest_db, histograms.level_past(band, 0.999 * histograms.total_weight()));
    if (const float low_db = histograms.level_past(band, 0.001 * histograms.total_weight()); low_db > floor_db)
      lowest_db = std::min(lowest_db, low_db);
  }
  const int top_db = 5 * static_cast<int>(std::ceil((highest_db + 1) / 5));
  report.lowest_db =
      std::max(top_db - widest_db, 5 * static_cast<int>(std::floor(std::min(lowest_db, highest_db) / 5)));
  for (std::size_t band = 0; band < report.bands.size(); ++band) {
    std::vector<float>& shares = report.shares.emplace_back();
    for (int db = report.lowest_db; db < top_db; ++db)
      shares.push_back(static_cast<float>(histograms.weight_from(band, db) / histograms.total_weight()));
  }
}

}  // namespace

const char* usual_percents(LevelPlotKind kind) {
  return kind == LevelPlotKind::density ? "1, 5, 50, 95, 99" : "10, 50, 90";
}

LevelsRequest for_plot(LevelsRequest request, LevelPlotKind kind) {
  request.box = cut_to_signal(request.box, request.signal, "The range");
  request.wants_overall = true;
  const Signal& signal = request.signal;
  const double shortest_s = 16 / signal.rate_hz();
  if (kind == LevelPlotKind::time) {
    constexpr double most_intervals = 400;
    // Only a fast signal has enough samples for intervals under 10 ms, and low bands need longer ones.
    const double duration_s = request.box.duration_s();
    const double for_bands_s = request.band_set == BandSet::broadband ? 0 : std::min(0.125, duration_s / 20);
    const double least_s = std::max({duration_s / most_intervals, std::min(0.01, 400 / signal.rate_hz()), for_bands_s});
    if (request.every_s == 0) request.every_s = std::max(shortest_s, round_interval_s(least_s));
    return request;
  }

  require_real(signal.frequencies(), {Setting{"plot"}, " ", name_of(kind)});
  if (request.band_set == BandSet::broadband)
    request.band_set = kind == LevelPlotKind::bands ? BandSet::third_octave : BandSet::millidecade;
  if (kind == LevelPlotKind::bands) return request;

  request.analysis.unit = Unit::psd;
  if (request.every_s > 0) return request;
  const auto recorded =
      signal.recording->gaps()->recorded_in(signal.samples_between(request.box.start_s, request.box.end_s));
  request.every_s = std::max(shortest_s, usual_spectrum_s(static_cast<double>(recorded) / signal.rate_hz()));
  return request;
}

LevelReport report_levels(const Backends& backends, const LevelsRequest& request, LevelPlotKind kind,
                          const std::stop_token& stop, const Progress& progress) {
  LevelReport report{.kind = kind, .box = request.box, .weighting = request.weighting, .bands = request.bands()};
  if (kind == LevelPlotKind::time && report.bands.size() > 1) {
    throw UsageError({"The level over time is that of one band, and ", Setting{"bands"},
                      fmt::format(" gives {}; choose one with ", report.bands.size()), Setting{"freq"}, "."});
  }
  report.curves.push_back({std::nullopt});
  for (const double percent : request.percents) report.curves.push_back({percent});

  const bool spreads_intervals = kind != LevelPlotKind::time && request.every_s > 0;
  LevelsRequest scanned = request;
  if (spreads_intervals) scanned.percents = {};
  BandHistograms histograms(report.bands.size());
  std::vector<ThinnedCurve> over_time;
  for (std::size_t line = 0; kind == LevelPlotKind::time && line < report.curves.size(); ++line)
    over_time.emplace_back(request.box, report.curves[line].points);

  std::vector<float> levels_db(report.bands.size());
  const auto add = [&](const IntervalLevels& levels) {
    report.recorded_s += levels.recorded_s;
    report.interval_s = std::max(report.interval_s, levels.recorded_s);
    for (std::size_t line = 0; line < over_time.size(); ++line) over_time[line].add(levels, level_of(levels, line, 0));
    if (!spreads_intervals) return;
    for (std::size_t band = 0; band < levels_db.size(); ++band) levels_db[band] = level_of(levels, 0, band);
    histograms.add(levels_db, levels.recorded_s);
  };
  const std::optional<IntervalLevels> overall = scan_levels(backends, scanned, add, stop, progress);
  if (report.recorded_s == 0) throw UsageError("Nothing was recorded in this range.");
  if (!overall) throw UsageError("These files have levels in different units, and cannot share a plot.");

  report.unit = level_unit_of(*overall, request);
  const double frame_s = request.analysis.size / request.signal.rate_hz();
  report.spread_s = spreads_intervals ? report.interval_s : std::min(frame_s, report.interval_s);
  for (std::size_t line = 0; line <= scanned.percents.size(); ++line) {
    LevelReport::Curve& curve = report.curves[line];
    if (kind == LevelPlotKind::time) curve.overall_db = level_of(*overall, line, 0);
    for (std::size_t band = 0; kind != LevelPlotKind::time && band < report.bands.size(); ++band)
      curve.points.push_back({static_cast<double>(band), level_of(*overall, line, band)});
  }
  if (spreads_intervals) add_spread(report, histograms);
  return report;
}

}  // namespace hopscope
