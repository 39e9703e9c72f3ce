#include "engine/measure/band_levels.hpp"

#include <algorithm>
#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/measure/energy_meter.hpp"
#include "engine/measure/level_tally.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/work_limit.hpp"

namespace hopscope {
namespace {

/// The upper edge of the bins that a steady offset reaches.
double dc_reach_hz(const Analysis& analysis, double rate_hz) {
  const double lobe_bins = std::ceil(2 * MethodInfo::window_line_width_bins(analysis) - 1.001);
  return (lobe_bins - 0.5) * rate_hz / analysis.size;
}

/// The frames that most of the work goes into.
Analysis frames_of(const LevelsRequest& request) {
  if (request.method == LevelMethod::welch) return request.analysis;
  const int size = EnergyMeter::frame_size_for(request);
  return {.size = size, .hop = size / 3};
}

Range samples_in_box(const LevelsRequest& request) {
  const auto sample_at = [&](double seconds) {
    return std::llround(std::clamp(seconds, 0.0, request.signal.duration_s()) * request.signal.rate_hz());
  };
  return {sample_at(request.box.start_s), sample_at(request.box.end_s)};
}

}  // namespace

void LevelsRequest::use_usual_frames() {
  const double samples = std::floor(signal.rate_hz() * (every_s > 0 ? std::min(1.0, every_s) : 1) + 1e-6);
  analysis.size = static_cast<int>(std::clamp<double>(samples, limits::min_size, limits::max_size));
  analysis.padded_size = 0;
}

std::vector<LevelBand> LevelsRequest::bands() const {
  const double rate_hz = signal.rate_hz();
  const bool must_avoid_dc = method == LevelMethod::welch && band_set == BandSet::broadband;
  const double low_hz = std::max(box.low_hz, must_avoid_dc ? dc_reach_hz(analysis, rate_hz) : 0);
  auto found = level_bands(band_set, low_hz, box.high_hz, rate_hz / 2, rate_hz / analysis.size);
  if (found.empty())
    throw UsageError({Setting{"freq"}, " holds no such band; widen it, or use a larger ", Setting{"size"}, "."});
  return found;
}

bool LevelsRequest::is_plain_sum() const {
  return method == LevelMethod::energy && band_set == BandSet::broadband && weighting == Weighting::z &&
         box.low_hz <= 0 && box.high_hz >= signal.rate_hz() / 2;
}

double LevelsRequest::estimate_ms(const Backend& backend) const {
  const auto recorded = static_cast<double>(signal.recording->gaps()->recorded_in(samples_in_box(*this)));
  const Analysis frames = frames_of(*this);
  const double column_ms = backend.estimate_column_ms(frame_job(signal, frames, frames.nominal_hop()));
  constexpr double reading_share = 0.1;
  return (is_plain_sum() && percents.empty() ? reading_share : 1) * column_ms * recorded /
         static_cast<double>(frames.nominal_hop());
}

std::optional<IntervalLevels> scan_levels(Backend& backend, const LevelsRequest& request,
                                          const std::function<void(const IntervalLevels&)>& on_interval,
                                          const std::stop_token& stop, const Progress& progress) {
  validate(request.analysis);
  const double interval_samples = request.every_s * request.signal.rate_hz();
  if (request.every_s > 0 && interval_samples < limits::min_size)
    throw UsageError({Setting{"every"}, " must span at least 8 samples."});
  check_scan(request.signal, samples_in_box(request), frames_of(request));
  if (request.every_s > 0) {
    const double samples_for_rows = limits::work_samples_per_row * static_cast<double>(request.bands().size());
    check_scan(request.signal, samples_in_box(request), samples_for_rows / interval_samples, Setting{"every"});
  }

  LevelsRequest unscaled = request;
  unscaled.signal = request.signal.unscaled();
  LevelTally tally(unscaled, on_interval);
  (request.method == LevelMethod::energy ? tally_energy : tally_welch)(backend, unscaled, tally, stop, progress);
  return tally.finish();
}

}  // namespace hopscope
