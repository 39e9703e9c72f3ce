#include "engine/measure/sound_ends.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/measure/sound_figures.hpp"

namespace hopscope {
namespace {

struct TrailFrame {
  SampleRange samples;
  std::span<const float> power;
};

/// How far the sound has been followed towards one of its ends.
struct TrailEnd {
  int direction = 1;  ///< -1 towards the start.
  double least_db = 0;
  SampleRange samples;  ///< Of the last frame that had the sound.
  double hz = 0;        ///< From the centre of the signal's axis.
};

/// Follows the strongest peak through frames of one size.
struct Follower {
  static constexpr double clear_db = 15;  ///< Noise alone seldom has a bin so far above its mean.

  Range span;
  BinRange bins;
  double hz_per_bin = 0;
  int center_bin = 0;
  double padding = 1;
  double background_power = 0;  ///< Of a bin. 0 where it is not known.

  SpectrumTop top_of(const TrailFrame& frame) const { return strongest_top(frame.power, bins); }

  bool has_sound(const TrailFrame& frame, const SpectrumTop& top, double least_db) const {
    // Where more than half of a frame lies outside the box, it shows the box's edge and not the sound.
    if (2 * frame.samples.within(span).size() < frame.samples.size() || top.db < least_db) return false;
    if (background_power > 0) return top.db >= power_to_db(static_cast<float>(background_power)) + clear_db;

    const double reach_bins = 10 * padding;
    const Range near = Range{std::llround(top.bin - reach_bins), std::llround(top.bin + reach_bins) + 1}.within(
        {0, std::ssize(frame.power)});
    std::vector<float> around(frame.power.begin() + near.begin, frame.power.begin() + near.end);
    const auto median = around.begin() + std::ssize(around) / 2;
    std::ranges::nth_element(around, median);
    return top.db >= power_to_db(*median) + clear_db;
  }

  /// From the frame `first` on, among frames in the order outwards.
  TrailEnd follow(const std::vector<TrailFrame>& outwards, std::size_t first, TrailEnd end) const {
    constexpr double least_turn_bins = 3;  // Of an unpadded frame.
    SpectrumTop top = top_of(outwards[first]);
    double step_bins = first > 0 ? top.bin - top_of(outwards[first - 1]).bin : 0;
    std::size_t last = first;
    for (; last + 1 < outwards.size(); ++last) {
      const SpectrumTop next = top_of(outwards[last + 1]);
      const double next_step_bins = next.bin - top.bin;
      const bool turns_back = next_step_bins * step_bins < 0 && std::abs(next_step_bins) > padding / 2;
      const bool jumps = std::abs(next_step_bins - step_bins) > least_turn_bins * padding + 2 * std::abs(step_bins);
      if (turns_back || jumps || !has_sound(outwards[last + 1], next, end.least_db)) break;
      step_bins = next_step_bins;
      top = next;
    }
    end.samples = outwards[last].samples;
    end.hz = (top.bin - center_bin) * hz_per_bin;
    return end;
  }
};

TrailEnd follow_slices(const Follower& follower, const BoxEnergy& energy, double least_loud_energy, int direction) {
  constexpr double followed_db = 30;  // Below the last loud slice.
  std::vector<TrailFrame> outwards;
  std::size_t last_loud = 0;
  const auto add = [&](const BoxEnergy::Slice& slice) {
    if (slice.band_energy >= least_loud_energy) last_loud = outwards.size();
    outwards.push_back({slice.samples, slice.power});
  };
  if (direction > 0) std::for_each(energy.slices().begin(), energy.slices().end(), add);
  if (direction < 0) std::for_each(energy.slices().rbegin(), energy.slices().rend(), add);
  return follower.follow(outwards, last_loud, {direction, follower.top_of(outwards[last_loud]).db - followed_db});
}

/// Frames of this size across the frame that an end has reached and somewhat beyond, in the order outwards.
void add_runs_across(const TrailEnd& end, int size, SampleRange heard, std::vector<FrameRun>& runs) {
  constexpr std::int64_t steps = 16;
  for (std::int64_t step = 0; step <= steps + steps / 4; ++step) {
    const std::int64_t along = end.samples.size() * step / steps;
    runs.push_back({(end.direction > 0 ? end.samples.begin + along : end.samples.end - along) - size / 2, 1, heard});
  }
}

/// Shorter frames are less precise, so their frequency counts only where it is clearly another.
void follow_on(const Follower& follower, const std::vector<TrailFrame>& outwards, TrailEnd& end) {
  const TrailEnd known = end;
  double furthest_hz = 0.75 * follower.hz_per_bin;
  // An echo makes a call waver, so the trail is taken up again wherever it is at the known frequency.
  for (std::size_t first = 0; first < outwards.size(); ++first) {
    const SpectrumTop top = follower.top_of(outwards[first]);
    if (std::abs(top.bin - follower.center_bin - known.hz / follower.hz_per_bin) >= 1) continue;
    if (!follower.has_sound(outwards[first], top, known.least_db)) continue;

    const TrailEnd reached = follower.follow(outwards, first, known);
    if (const double moved_hz = std::abs(reached.hz - known.hz); moved_hz > furthest_hz) {
      furthest_hz = moved_hz;
      end = reached;
    } else if (end.hz == known.hz) {
      end.samples = reached.samples;
    }
    while (outwards[first].samples != reached.samples) ++first;
  }
}

}  // namespace

SoundEnds find_ends(const FrameReader& reader, const BoxFrames& frames, const BoxEnergy& energy, double background) {
  constexpr double loud_share = 0.03;
  const Analysis& analysis = frames.analysis;
  const double background_energy = background * energy.taper_energy({0, analysis.size});
  const double strongest = std::ranges::max(energy.slices(), {}, &BoxEnergy::Slice::band_energy).band_energy;
  const double least_loud_energy = std::clamp(3 * background_energy, loud_share * strongest, strongest / 2);

  const FrequencyAxis axis = frames.job.signal.frequencies();
  Follower follower{
      .span = energy.span(),
      .bins = frames.bins,
      .hz_per_bin = frames.hz_per_bin(),
      .center_bin = axis.center_bin(analysis.fft_size()),
      .padding = 1.0 * analysis.fft_size() / analysis.size,
      .background_power = background_energy / static_cast<double>(frames.bins.size()) / frames.energy_factor(1)};
  std::array ends{follow_slices(follower, energy, least_loud_energy, -1),
                  follow_slices(follower, energy, least_loud_energy, 1)};

  constexpr int shortening = 4;
  constexpr int least_size = 64;
  constexpr std::int64_t fewest_bins = 6;
  for (const int size : {analysis.size / shortening, analysis.size / shortening / shortening}) {
    if (size < least_size) break;
    const Analysis shorter{.window = analysis.window, .size = size, .hop = size, .unit = analysis.unit};
    follower.hz_per_bin = axis.hz_per_bin(size);
    follower.center_bin = axis.center_bin(size);
    follower.bins = axis.bins_between(frames.box.low_hz, frames.box.high_hz, size);
    if (follower.bins.size() < fewest_bins) break;
    follower.padding = 1;
    if (analysis.unit != Unit::psd) follower.background_power *= shortening;

    std::vector<FrameRun> runs;
    for (const TrailEnd& end : ends) add_runs_across(end, size, energy.span(), runs);
    const std::vector<float> spectra = reader.pool_runs(frames.job.signal, shorter, runs);
    std::size_t run = 0;
    for (TrailEnd& end : ends) {
      std::vector<TrailFrame> outwards;
      for (; outwards.size() < runs.size() / ends.size(); ++run) {
        outwards.push_back({{runs[run].first_sample, runs[run].first_sample + size},
                            std::span(spectra).subspan(run * shorter.bins(axis), shorter.bins(axis))});
      }
      follow_on(follower, outwards, end);
    }
  }
  const auto middle_s = [&](const TrailEnd& end) {
    return static_cast<double>(std::midpoint(end.samples.begin, end.samples.end)) / frames.job.signal.rate_hz();
  };
  return {axis.center_hz + ends.front().hz, axis.center_hz + ends.back().hz, middle_s(ends.front()),
          middle_s(ends.back())};
}

}  // namespace hopscope
