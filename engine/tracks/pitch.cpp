// After P. Boersma (1993), "Accurate short-term analysis of the fundamental frequency and the harmonics-to-noise ratio
// of a sampled sound": candidates from each frame's autocorrelation, and then the cheapest path through them.

#include <algorithm>
#include <deque>
#include <numbers>

#include "engine/cpu/vector_ops.hpp"
#include "engine/tracks/autocorrelation.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {
namespace {

constexpr double periods_in_window = 3;
constexpr std::size_t most_candidates = 15;
constexpr float silence_threshold = 0.035F;
/// The usual value is 0.45, but noise looks more periodic once the hiss above the voice is filtered out.
constexpr float voicing_threshold = 0.55F;
constexpr float octave_cost = 0.01F;
// These two are for a step of 10 ms.
constexpr float jump_cost = 0.35F;
constexpr float voicing_change_cost = 0.14F;

/// Silence is judged against the loudest frame within this time, and not against the whole recording.
constexpr double loudness_reach_s = 5;
constexpr std::int64_t most_loudness_frames = 1000;
/// The path starts and ends this many frames outside a block, by when it has forgotten how it began.
constexpr std::int64_t settling_frames = 50;

struct Candidate {
  float octaves = 0;  ///< log2 of its frequency.
  float correlation = 0;
  float strength = 0;
  bool is_voiced = true;
};

/// Values between the lags, by a windowed sinc.
class Interpolator {
 public:
  static constexpr int reach = 8;

  Interpolator() {
    for (int phase = 0; phase < phases; ++phase) {
      for (int tap = 0; tap < 2 * reach; ++tap) {
        const double distance = std::numbers::pi * (tap - reach + 1 - 1.0 * phase / phases);
        const double window = 0.5 + 0.5 * std::cos(distance / reach);
        taps_.push_back(static_cast<float>(distance == 0 ? 1 : window * std::sin(distance) / distance));
      }
    }
  }

  /// The top of the peak at a whole lag: its place and its height. `values` must reach far enough on both sides.
  std::pair<float, float> top_near(const float* values, int lag) const {
    // A broad peak is a parabola, and would show the ripple of the sinc's taps.
    constexpr float broad_curvature = 0.1F;
    const float coarse = offset_of(values[lag - 1], values[lag], values[lag + 1]);
    if (2 * values[lag] - values[lag - 1] - values[lag + 1] < broad_curvature * values[lag])
      return {static_cast<float>(lag) + coarse, values[lag] + (values[lag + 1] - values[lag - 1]) * coarse / 4};

    const auto at = [&](int step) {
      const int fine = (lag + 1) * phases + step;
      return cpu::dot(values + fine / phases - reach, &taps_[static_cast<std::size_t>(fine % phases) * 2 * reach],
                      2L * reach);
    };
    const int guess = static_cast<int>(std::lrint(phases * coarse));
    const float below = at(guess - 1);
    const float own = at(guess);
    const float above = at(guess + 1);
    const float offset = offset_of(below, own, above);
    return {static_cast<float>(lag) + (static_cast<float>(guess) + offset) / phases,
            own + (above - below) * offset / 4};
  }

 private:
  static constexpr int phases = 4;

  static float offset_of(float below, float own, float above) {
    const float curvature = below - 2 * own + above;
    return curvature < 0 ? std::clamp((below - above) / (2 * curvature), -1.0F, 1.0F) : 0;
  }

  std::vector<float> taps_;
};

/// Finds the candidates of frames, a few frames at a time.
class CandidateFinder {
 public:
  explicit CandidateFinder(const TrackRequest& request)
      : request_(request),
        shape_(shape_for(request)),
        lags_per_s_(request.signal.rate_hz() * shape_.oversampling),
        autocorrelation_(shape_),
        values_(shape_.lags * shape_.oversampling + 2 * margin) {}

  int window() const { return shape_.window; }

  /// The candidates arrive by the next flush at the latest.
  void add(std::span<const float> samples, std::vector<Candidate>& candidates) {
    autocorrelation_.set_frame(static_cast<int>(waiting_.size()), samples);
    waiting_.push_back(&candidates);
    if (std::ssize(waiting_) == autocorrelation_.lanes()) flush();
  }

  void flush() {
    autocorrelation_.transform();
    float* const values = &values_[margin];
    for (int lane = 0; lane < std::ssize(waiting_); ++lane) {
      autocorrelation_.read(lane, {values, values_.size() - 2L * margin});
      for (int lag = 1; lag <= margin; ++lag) values[-lag] = values[lag];
      find(values, *waiting_[lane]);
    }
    waiting_.clear();
  }

 private:
  static constexpr int margin = Interpolator::reach + 2;

  static Autocorrelation::Shape shape_for(const TrackRequest& request) {
    // Rumble below the range and hiss far above it only hide the period.
    constexpr double rumble_share = 0.6;
    constexpr double harmonics_heard = 4;
    constexpr double least_lags_per_period = 12;
    const double longest = request.signal.rate_hz() / request.settings.pitch_low_hz;
    const double shortest = request.signal.rate_hz() / request.settings.pitch_high_hz;
    const int oversampling = shortest >= least_lags_per_period ? 1 : (2 * shortest >= least_lags_per_period ? 2 : 4);
    const int window = std::max(32, static_cast<int>(periods_in_window * longest));
    return {.window = window,
            .lags = std::min(window / 2, static_cast<int>(longest) + margin + 2),
            .oversampling = oversampling,
            .low = rumble_share / longest,
            .high = harmonics_heard / shortest};
  }

  void find(const float* values, std::vector<Candidate>& candidates) const {
    const TrackSettings& settings = request_.settings;
    const int first = std::max(2, static_cast<int>(lags_per_s_ / settings.pitch_high_hz));
    const int last =
        std::min(static_cast<int>(lags_per_s_ / settings.pitch_low_hz) + 1, shape_.lags * shape_.oversampling - 2);
    const auto top_octaves = static_cast<float>(std::log2(settings.pitch_high_hz));
    const auto peak_from = [&](int lag) { return cpu::first_peak(values, lag, last + 1, voicing_threshold / 2); };
    for (int lag = peak_from(first); lag <= last; lag = peak_from(lag + 1)) {
      const auto [place, height] = interpolator_.top_near(values, lag);
      const auto hz = static_cast<float>(lags_per_s_ / place);
      if (hz > settings.pitch_high_hz || hz < settings.pitch_low_hz) continue;
      const float octaves = std::log2(hz);
      const float correlation = height > 1 ? 1 / height : height;  // Only a change of loudness makes it more than 1.
      candidates.push_back({octaves, correlation, correlation - octave_cost * (top_octaves - octaves)});
    }
    if (candidates.size() < most_candidates) return;
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::strength);
    candidates.resize(most_candidates - 1);
  }

  const TrackRequest& request_;
  Autocorrelation::Shape shape_;
  double lags_per_s_;
  Autocorrelation autocorrelation_;
  Interpolator interpolator_;
  std::vector<float> values_;
  std::vector<std::vector<Candidate>*> waiting_;
};

/// The largest deviation from the mean, within half of the longest period from the window's middle.
float peak_of(std::span<const float> window) {
  const float mean = cpu::sum_of(window) / static_cast<float>(window.size());
  const auto [lowest, highest] = cpu::extremes_of(window.subspan(window.size() / 3, window.size() / 3));
  return std::max(highest - mean, mean - lowest);
}

/// For each value, the largest within so many places.
std::vector<float> running_maximum(const std::vector<float>& values, std::int64_t reach) {
  std::vector<float> maxima;
  std::deque<std::int64_t> falling;
  for (std::int64_t next = 0; next < std::ssize(values) + reach; ++next) {
    if (next < std::ssize(values)) {
      while (!falling.empty() && values[falling.back()] <= values[next]) falling.pop_back();
      falling.push_back(next);
    }
    if (falling.front() < next - 2 * reach) falling.pop_front();
    if (next >= reach) maxima.push_back(values[falling.front()]);
  }
  return maxima;
}

/// Viterbi's algorithm: for each frame, the candidate on the path with the most strength less its costs.
std::vector<std::size_t> best_path(const std::vector<std::vector<Candidate>>& frames, float cost_factor) {
  using Choices = std::array<std::uint8_t, most_candidates>;
  std::vector<Choices> came_from(frames.size());
  std::array<float, most_candidates> totals{};
  for (std::size_t frame = 1; frame < frames.size(); ++frame) {
    std::array<float, most_candidates> next{};
    for (std::size_t to = 0; to < frames[frame].size(); ++to) {
      const Candidate& own = frames[frame][to];
      float best = -INFINITY;
      for (std::size_t from = 0; from < frames[frame - 1].size(); ++from) {
        const Candidate& before = frames[frame - 1][from];
        const float cost = before.is_voiced != own.is_voiced ? voicing_change_cost
                                                             : jump_cost * std::abs(before.octaves - own.octaves);
        const float total = totals[from] - cost_factor * cost;
        if (total > best) came_from[frame][to] = static_cast<std::uint8_t>(from);
        best = std::max(best, total);
      }
      next[to] = best + own.strength;
    }
    for (std::size_t to = 0; to < frames[frame].size(); ++to)
      totals[to] = next[to] - next[0];  // Which keeps the digits.
  }

  std::vector<std::size_t> path(frames.size());
  path.back() = std::max_element(totals.begin(), totals.begin() + std::ssize(frames.back())) - totals.begin();
  for (std::size_t frame = frames.size() - 1; frame > 0; --frame) path[frame - 1] = came_from[frame][path[frame]];
  return path;
}

}  // namespace

TrackBlock track_pitch(const TrackRequest& request, FrameRange frames, const std::stop_token& stop) {
  const double step_s = request.settings.step_s;
  const std::int64_t reach = std::min<std::int64_t>(most_loudness_frames, std::llround(loudness_reach_s / step_s));
  const Range decided{frames.begin - settling_frames, frames.end + settling_frames};
  const SampleRange heard{decided.begin - reach, decided.end + reach};
  const SharedGaps gaps = request.signal.recording->gaps();

  CandidateFinder finder(request);
  WindowReader reader(request.signal);
  std::vector<float> peaks(heard.size());
  std::vector<std::vector<Candidate>> candidates(decided.size());
  for (auto frame = heard.begin; frame < heard.end; ++frame) {
    throw_if_stopped(stop);
    const auto window = request.window_of(frame, finder.window(), *gaps);
    if (!window) continue;
    const std::span<const float> samples = reader.read(*window);
    peaks[frame - heard.begin] = peak_of(samples);
    if (frame >= decided.begin && frame < decided.end) finder.add(samples, candidates[frame - decided.begin]);
  }
  finder.flush();

  const std::vector<float> loudest = running_maximum(peaks, reach);
  for (std::int64_t index = 0; index < decided.size(); ++index) {
    const float loudness = peaks[index + reach] / std::max(loudest[index + reach], 1e-30F);
    const float quietness = std::max(0.0F, 2 - loudness * (1 + voicing_threshold) / silence_threshold);
    candidates[index].push_back({.strength = voicing_threshold + quietness, .is_voiced = false});
  }

  // The costs are for a voice, whose window spans four steps. A far higher range has far shorter windows.
  constexpr double usual_window_s = 0.04;
  const double window_s = finder.window() / request.signal.rate_hz();
  const double cost_factor = 0.01 / step_s * std::min(1.0, 8 * window_s / usual_window_s);
  const std::vector<std::size_t> path = best_path(candidates, static_cast<float>(cost_factor));
  TrackBlock block(frames, 2);
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    const Candidate& chosen = candidates[frame - decided.begin][path[frame - decided.begin]];
    if (!chosen.is_voiced) continue;
    block.at(frame)[0] = std::exp2(chosen.octaves);
    block.at(frame)[1] = chosen.correlation;
  }
  return block;
}

}  // namespace hopscope
