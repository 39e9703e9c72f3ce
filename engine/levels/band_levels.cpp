#include "engine/levels/band_levels.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/levels/energy_meter.hpp"
#include "engine/levels/level_tally.hpp"
#include "engine/levels/meter_filter.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope {
namespace {

/// The upper edge of the bins that a steady offset reaches.
double dc_reach_hz(const Analysis& analysis, double rate_hz) {
  const double lobe_bins = std::ceil(2 * MethodInfo::window_line_width_bins(analysis) - 1.001);
  return (lobe_bins - 0.5) * rate_hz / analysis.size;
}

/// Welch's frames do not hold every sample, so a meter's figures take a pass of their own.
std::optional<IntervalLevels> scan_meter_and_frames(const Backends& backends, LevelsRequest request,
                                                    const LevelTally::Listener& on_interval,
                                                    const std::stop_token& stop, const Progress& progress) {
  LevelsRequest of_meter = request;
  of_meter.method = LevelMethod::energy;
  of_meter.percents = {};
  of_meter.use_usual_frames();
  std::deque<std::pair<double, MeterFigures>> figures_until_s;
  const auto keep = [&](const IntervalLevels& levels) { figures_until_s.emplace_back(levels.end_s, levels.meter); };
  scan_levels(backends, of_meter, keep, stop, progress.step(0, 2));

  request.wants_meter = false;
  const auto complete = [&](IntervalLevels levels) {
    while (!figures_until_s.empty() && figures_until_s.front().first <= levels.first_recorded_s)
      figures_until_s.pop_front();
    if (!figures_until_s.empty()) levels.meter = figures_until_s.front().second;
    on_interval(levels);
  };
  return scan_levels(backends, request, complete, stop, progress.step(1, 2));
}

}  // namespace

void LevelsRequest::use_usual_frames() {
  const double samples = std::floor(signal.rate_hz() * (every_s > 0 ? std::min(1.0, every_s) : 1) + 1e-6);
  analysis.size = static_cast<int>(std::clamp<double>(samples, limits::min_size, limits::max_size));
  analysis.padded_size = 0;
}

Analysis LevelsRequest::main_frames() const {
  if (method == LevelMethod::welch) return analysis;
  const int size = EnergyMeter::frame_size_for(*this);
  return {.size = size, .hop = size / 3};
}

std::vector<LevelBand> LevelsRequest::bands() const {
  const FrequencyAxis axis = signal.frequencies();
  if (band_set != BandSet::broadband) require_real(axis, {Setting{"bands"}, " ", name_of(band_set)});
  if (weighting != Weighting::z) require_real(axis, Setting{"weighting"});
  const bool must_avoid_dc = method == LevelMethod::welch && band_set == BandSet::broadband && !axis.is_complex;
  const double low_hz = std::max(box.low_hz, must_avoid_dc ? dc_reach_hz(analysis, axis.rate_hz) : axis.lowest_hz);
  auto found = level_bands(band_set, low_hz, box.high_hz, axis, analysis.size);
  if (found.empty())
    throw UsageError({Setting{"freq"}, " holds no such band; widen it, or use a larger ", Setting{"size"}, "."});
  return found;
}

bool LevelsRequest::is_plain_sum() const {
  return method == LevelMethod::energy && band_set == BandSet::broadband && weighting == Weighting::z &&
         percents.empty() && signal.frequencies().lies_within(box.low_hz, box.high_hz);
}

bool LevelsRequest::has_long_runs_of_frames() const {
  if (method == LevelMethod::welch) return true;
  if (is_plain_sum()) return false;
  if (gets_meter() && MeterFilter::is_needed(*this, {})) return true;
  const double interval_s = every_s > 0 ? every_s : box.duration_s();
  return interval_s * signal.rate_hz() >=
         static_cast<double>(EnergyMeter::fewest_frames_for_backend * main_frames().hop);
}

double LevelsRequest::estimate_ms(const Backend& backend) const {
  const std::int64_t recorded = signal.recording->gaps()->recorded_in(signal.samples_between(box.start_s, box.end_s));
  const Analysis frames = main_frames();
  const double column_ms = backend.estimate_column_ms(frame_job(tuned_for(signal, box), frames, frames.nominal_hop()));
  const double transforms_ms = column_ms * static_cast<double>(recorded) / static_cast<double>(frames.nominal_hop());
  // Reading, and the ends of the pieces, come on top of the frames.
  const double in_times_those =
      (is_plain_sum() ? 0.1 : 1.5) + (gets_meter() && MeterFilter::is_needed(*this, {}) ? 2 : 0);
  return in_times_those * transforms_ms + (backend.is_gpu() ? 0 : flac_decoding_ms(*signal.recording, recorded));
}

std::optional<IntervalLevels> scan_levels(const Backends& backends, const LevelsRequest& request,
                                          const std::function<void(const IntervalLevels&)>& on_interval,
                                          const std::stop_token& stop, const Progress& progress) {
  validate(request.analysis);
  const double interval_samples = request.every_s * request.signal.rate_hz();
  if (request.every_s > 0 && interval_samples < limits::min_size)
    throw UsageError({Setting{"every"}, " must span at least 8 samples."});

  if (request.every_s > 0) {
    const double samples_for_rows = limits::work_samples_per_row * static_cast<double>(request.bands().size());
    check_work(request.signal, request.signal.samples_between(request.box.start_s, request.box.end_s),
               {samples_for_rows / interval_samples, "every"});
  }

  if (request.method == LevelMethod::welch && request.gets_meter())
    return scan_meter_and_frames(backends, request, on_interval, stop, progress);

  LevelsRequest unscaled = request;
  unscaled.signal = tuned_for(request.signal.unscaled(), request.box);
  LevelTally tally(unscaled, on_interval);
  const auto reducer = request.method == LevelMethod::energy ? make_energy_reducer(tally) : make_welch_reducer(tally);
  scan(backends, *reducer, stop, progress);
  return tally.finish();
}

}  // namespace hopscope
