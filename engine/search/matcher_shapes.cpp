// How a Matcher chooses its frames, and the shape of each example's pattern. matcher.cpp searches with them.

#include <algorithm>
#include <numbers>

#include "engine/base/limits.hpp"
#include "engine/dsp/rows.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/search/matcher.hpp"
#include "engine/search/search_kernels.hpp"

namespace hopscope {
namespace {

// The tolerant matcher's pattern has at most about this many columns, each of at least two frames if it can.
constexpr int most_usual_columns = 16;
constexpr int least_cells_to_pair = 16;
/// How much faster or slower a sound may be.
constexpr double speed_tolerance = 0.045;
constexpr std::int64_t most_pattern_cells = 1 << 20;
constexpr int most_pattern_columns = 8192;

template <class Value>
double median_of(std::span<const Example> examples, Value value_of) {
  std::vector<double> values;
  for (const Example& example : examples)
    values.push_back(value_of(cut_to_signal(example.box, example.signal, "The example")));
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

int Matcher::size_for(std::span<const Example> examples) {
  // As many bins as half-overlapping frames would be a factor of 1. Calls have more detail in frequency than that.
  constexpr double lean_to_frequency = 3;
  constexpr double smallest_size = 32;
  const double window_s = median_of(examples, [](const Box& box) {
    const double balanced_s = std::sqrt(2 * box.duration_s() / std::max(1e-3, box.high_hz - box.low_hz));
    return std::min(lean_to_frequency * balanced_s, box.duration_s() / 3);
  });
  const double size = std::clamp<double>(window_s * examples.front().signal.rate_hz(), smallest_size, 1 << 16);
  return 1 << std::lround(std::log2(size));
}

Matcher::Matcher(Backend& backend, std::span<const Example> examples, const Analysis& analysis, Matching matching,
                 const std::stop_token& stop)
    : state_{matching, analysis.plain(), examples.front().signal.rate_hz()} {
  if (examples.size() > most_examples) throw UsageError("A search takes at most 200 examples.");
  validate(state_.analysis);
  state_.analysis.unit = Unit::dbfs;
  const std::int64_t hop = state_.analysis.hop = state_.analysis.nominal_hop();
  const double frames =
      median_of(examples, [](const Box& box) { return box.duration_s(); }) * state_.rate_hz / static_cast<double>(hop);
  if (matching == Matching::tolerant) {
    const double least_pool =
        frames >= least_cells_to_pair ? std::round(state_.analysis.size / 2.0 / static_cast<double>(hop)) : 1;
    state_.pool = static_cast<int>(std::clamp(std::max(least_pool, std::ceil(frames / most_usual_columns)), 1.0, 1e6));
  }
  for (const Example& example : examples) {
    const Signal signal = tuned_for(example.signal, example.box);
    const Box box = cut_to_signal(example.box, signal, "The example");
    if (box.duration_s() <= 0) throw UsageError("The example needs a length; draw a box around the sound.");
    const double most_rows = matching == Matching::tolerant ? rows_for(backend, signal, box, stop) : 0;
    state_.models.push_back(shape_of(box, signal.frequencies(), most_rows));
  }

  const auto step = static_cast<double>(state_.pool * hop);
  for (std::size_t index = 0; index < state_.models.size(); ++index) {
    Model& model = state_.models[index];
    const Signal signal = tuned_for(examples[index].signal, model.box);
    const double span = model.pattern.length * step - static_cast<double>(hop) + state_.analysis.size;
    double first_sample = (model.box.start_s + model.box.duration_s() / 2) * state_.rate_hz - span / 2;
    if (matching == Matching::pearson) {
      const FrameGrid grid = FrameGrid::of(signal.length, state_.analysis.size, hop, state_.analysis.centered);
      first_sample = static_cast<double>(
          grid.start(grid.between(model.box.start_s * state_.rate_hz, model.box.end_s * state_.rate_hz).begin));
    }
    model.pattern = cut_out(backend, signal, model, first_sample, stop).normalised();
    model.lead_s = model.box.start_s - first_sample / state_.rate_hz;
    if (model.pattern.dot(model.pattern) == 0) throw UsageError("The example holds no sound; draw the box around one.");
  }
}

/// Harmonics come again in every call, and need narrow rows. The fine detail of a noisy sound never does, and would
/// only hide its envelope.
double Matcher::rows_for(Backend& backend, const Signal& signal, const Box& box, const std::stop_token& stop) const {
  constexpr double rows_of_noise = 16;
  constexpr double rows_of_lines = 60;
  constexpr double noise_db = 2.4;
  constexpr double lines_db = 3.6;
  constexpr double most_frames = 64;
  constexpr std::int64_t most_bins = 8192;

  State of_levels{Matching::pearson, state_.analysis, state_.rate_hz};
  const double samples = box.duration_s() * state_.rate_hz;
  of_levels.analysis.hop = std::max<std::int64_t>(state_.analysis.hop, std::llround(samples / most_frames));
  const std::int64_t bins =
      signal.frequencies().bins_between(box.low_hz, box.high_hz, state_.analysis.fft_size()).size();
  if (bins <= rows_of_noise || bins > most_bins || samples < 2.0 * static_cast<double>(of_levels.analysis.hop))
    return rows_of_lines;

  const Model model = of_levels.models.emplace_back(Matcher(of_levels).shape_of(box, signal.frequencies(), 0));
  double first_sample = box.start_s * state_.rate_hz - state_.analysis.size / 2.0;
  const double unevenness_db = Matcher(of_levels).cut_out(backend, signal, model, first_sample, stop).unevenness_db();
  const double share = std::clamp((unevenness_db - noise_db) / (lines_db - noise_db), 0.0, 1.0);
  return rows_of_noise * std::pow(rows_of_lines / rows_of_noise, share);
}

Matcher::Model Matcher::shape_of(const Box& box, const FrequencyAxis& axis, double most_rows) const {
  const double bin_hz = axis.hz_per_bin(state_.analysis.fft_size());
  Model model{.box = box, .row_hz = bin_hz, .speeds = {1}};
  double length = box.duration_s() * state_.rate_hz / static_cast<double>(state_.pool * state_.analysis.hop);
  if (state_.matching == Matching::pearson) {
    const BinRange bins = axis.bins_between(box.low_hz, box.high_hz, state_.analysis.fft_size());
    const FrameGrid grid =
        FrameGrid::of(limits::max_timeline_frames, state_.analysis.size, state_.analysis.hop, state_.analysis.centered);
    length = static_cast<double>(grid.between(box.start_s * state_.rate_hz, box.end_s * state_.rate_hz).size());
    model.lowest_hz = axis.hz_of_bin(static_cast<double>(bins.begin), state_.analysis.fft_size());
    model.pattern.rows = static_cast<int>(bins.size());
    if (bins.empty() || length == 0)
      throw UsageError({"The example holds no frame or no bin; enlarge it, or change the ", Setting{"size"}, "."});
  } else {
    // Rows are so tall that a few speeds cover the tolerance, and reach as far as those move the band. A transmitter
    // keeps its speed.
    constexpr double margin = 0.03;
    constexpr double least_row_share = 0.0125;
    const double moved_low_hz = axis.is_complex ? 0 : box.low_hz;
    const double moved_high_hz = axis.is_complex ? 0 : box.high_hz;
    const double low_hz = box.low_hz - margin * moved_low_hz;
    const double band_hz = axis.clamp(box.high_hz + margin * moved_high_hz) - low_hz;
    const double line_hz = state_.rate_hz / state_.analysis.size;
    model.row_hz = std::max({line_hz, band_hz / most_rows, least_row_share * moved_high_hz});
    model.pattern.rows = std::max(3, static_cast<int>(std::lround(band_hz / model.row_hz)));
    model.lowest_hz = std::max(axis.lowest_hz, low_hz + (band_hz - (model.pattern.rows - 1) * model.row_hz) / 2);
    const auto steps = axis.is_complex ? 0 : std::clamp(std::lround(0.035 * box.high_hz / model.row_hz), 1L, 3L);
    for (int step = 1; step <= steps; ++step) {
      const double change = speed_tolerance * step / (static_cast<double>(steps) + 0.5);
      model.speeds.insert(model.speeds.end(), {1 - change, 1 + change});
    }
    // A column more on either side shows where the sound starts and ends.
    length = std::max(3.0, std::ceil(length) + 2);
  }

  if (length > most_pattern_columns || length * model.pattern.rows > most_pattern_cells)
    throw UsageError({"The example has too many frames and bins; shorten it, or use a longer ", Setting{"hop"}, "."});
  model.pattern.length = static_cast<int>(length);
  return model;
}

}  // namespace hopscope
