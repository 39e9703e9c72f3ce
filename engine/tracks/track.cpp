#include "engine/tracks/track.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/base/limits.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope {

TrackRequest TrackRequest::of(const Signal& signal, TrackKind kind, const TrackSettings& settings,
                              const Analysis& analysis) {
  TrackRequest request{.signal = signal, .kind = kind, .settings = {.step_s = settings.step_s}};
  TrackSettings& own = request.settings;
  const double rate_hz = signal.rate_hz();
  if (settings.step_s * rate_hz < 1) throw UsageError({Setting{"step"}, " must be at least one sample."});
  if (kind != TrackKind::peak) require_real(signal.frequencies(), fmt::format("A track of {}", name_of(kind)));
  if (kind == TrackKind::formants) {
    own.formant_ceiling_hz = settings.formant_ceiling_hz;
    constexpr double most_resampling = 1000;
    if (rate_hz > most_resampling * own.formant_ceiling_hz || rate_hz < own.formant_ceiling_hz / 10)
      throw UsageError(
          {Setting{"formant-ceiling"}, fmt::format(" is too far from the sample rate, {:g} Hz.", rate_hz)});
  }
  if (kind == TrackKind::pitch) {
    own.pitch_low_hz = settings.pitch_low_hz;
    own.pitch_high_hz = signal.frequencies().clamp(settings.pitch_high_hz);
    const double lowest_hz = 6 * rate_hz / limits::max_size;
    if (own.pitch_low_hz < lowest_hz || own.pitch_low_hz >= own.pitch_high_hz) {
      throw UsageError(
          {Setting{"pitch-range"}, fmt::format(" must start between {:.3g} Hz and {:g} Hz at this sample rate.",
                                               lowest_hz, own.pitch_high_hz)});
    }
  }
  if (kind == TrackKind::peak) {
    own.peak_low_hz = settings.peak_low_hz;
    own.peak_high_hz = settings.peak_high_hz;
    request.analysis = {.window = analysis.window, .size = analysis.size};
    const FrequencyAxis axis = signal.frequencies();
    if (own.peak_low_hz >= axis.highest_hz)
      throw UsageError({Setting{"peak-range"}, fmt::format(" must start below {:.12g} Hz.", axis.highest_hz)});
    if (own.peak_high_hz <= axis.lowest_hz)
      throw UsageError({Setting{"peak-range"}, fmt::format(" must end above {:.12g} Hz.", axis.lowest_hz)});
  }
  return request;
}

std::vector<std::string> TrackRequest::columns() const {
  if (kind == TrackKind::pitch) return {"f0_hz", "strength"};
  if (kind == TrackKind::intensity) return {"level_db"};
  if (kind == TrackKind::peak) return {"peak_hz", "peak_dbfs"};
  std::vector<std::string> names;
  for (const char letter : {'f', 'b'}) {
    for (int number = 1; number <= formant_count; ++number) names.push_back(fmt::format("{}{}_hz", letter, number));
  }
  return names;
}

Workload TrackRequest::workload() const {
  constexpr double usual_window_s = 0.064;
  const double rate_hz = signal.rate_hz();
  double window_samples = usual_window_s * rate_hz;
  if (kind == TrackKind::pitch) window_samples = 6 * rate_hz / settings.pitch_low_hz;  // Three periods, padded.
  if (kind == TrackKind::peak) window_samples = analysis.size;

  // Frames come one at a time and in double precision. A step finer than the usual one counts at what that costs.
  constexpr double cost_against_a_picture = 16;
  if (settings.step_s < TrackSettings().step_s) window_samples *= cost_against_a_picture;

  return {(window_samples + limits::work_samples_per_row) / (settings.step_s * rate_hz), "step"};
}

FrameRange TrackRequest::frames_between(double from_s, double to_s) const {
  constexpr double rounding = 1e-6;
  const auto frame_at = [&](double seconds) { return std::clamp(seconds, 0.0, signal.duration_s()) / settings.step_s; };
  if (from_s > signal.duration_s() || to_s < 0) return {};
  return {std::llround(std::ceil(frame_at(from_s) - rounding)),
          std::llround(std::floor(frame_at(to_s) + rounding)) + 1};
}

std::optional<Range> TrackRequest::window_of(std::int64_t frame, std::int64_t length, const Gaps& gaps) const {
  const std::int64_t first = std::llround(time_of(frame) * signal.rate_hz() - static_cast<double>(length - 1) / 2);
  const SampleRange samples{first, first + length};
  if (first < 0 || samples.end > signal.length || !gaps.within(samples).empty()) return std::nullopt;
  return samples;
}

std::span<const float> WindowReader::read(SampleRange samples) {
  constexpr std::int64_t ahead_samples = 1 << 15;
  const bool is_near_the_last = samples.begin - std::exchange(last_begin_, samples.begin) < ahead_samples / 8;
  if (samples.within(held_) != samples) {
    held_ = {samples.begin, samples.end + (is_near_the_last ? std::max(ahead_samples, samples.size()) : 0)};
    samples_.resize(held_.size());
    signal_.read(held_, samples_.data());
  }
  return std::span(samples_).subspan(samples.begin - held_.begin, samples.size());
}

}  // namespace hopscope
