#include "engine/search/detector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/rows.hpp"
#include "engine/search/search_kernels.hpp"

namespace hopscope {
namespace {

/// An event reaches as far as its level stays within this of its peak, so that a loud one's echo does not lengthen it.
constexpr float event_range_db = 20;
constexpr std::size_t background_percent = 20;
constexpr double least_block_s = 10;

/// A block's background. Digital silence counts only where it is most of the block.
float background_of(std::vector<float> levels_db) {
  constexpr float range_db = 70;
  const float highest_db = std::ranges::max(levels_db);
  const auto silent = static_cast<std::size_t>(std::ranges::count(levels_db, floor_db));
  const std::size_t skipped = 2 * silent < levels_db.size() ? silent : 0;
  const auto place = levels_db.begin() +
                     static_cast<std::ptrdiff_t>(skipped + (levels_db.size() - skipped) * background_percent / 100);
  std::ranges::nth_element(levels_db, place);
  return std::max(*place, highest_db - range_db);
}

/// In place, for one section's blocks. The background runs straight from one block's middle to the next.
void take_off_background(std::span<const Range> blocks, std::vector<float>& levels_db) {
  std::vector<float> backgrounds_db;
  for (const Range block : blocks)
    backgrounds_db.push_back(background_of({&levels_db[block.begin], &levels_db[block.end]}));
  const auto middle_of = [&](std::size_t index) {
    return static_cast<float>(blocks[index].begin + blocks[index].end) / 2;
  };

  std::size_t next = 0;
  for (auto column = blocks.front().begin; column < blocks.back().end; ++column) {
    const auto place = static_cast<float>(column);
    while (next < blocks.size() && middle_of(next) <= place) ++next;
    if (next == 0 || next == blocks.size()) {
      levels_db[column] -= next == 0 ? backgrounds_db.front() : backgrounds_db.back();
      continue;
    }
    const float share = (place - middle_of(next - 1)) / (middle_of(next) - middle_of(next - 1));
    levels_db[column] -= std::lerp(backgrounds_db[next - 1], backgrounds_db[next], share);
  }
}

/// The runs of columns above a level, joined over gaps of up to so many.
std::vector<Range> runs_above(const std::vector<float>& levels_db, ColumnRange columns, float least_db,
                              std::int64_t gap) {
  std::vector<Range> runs;
  for (auto column = columns.begin; column < columns.end; ++column) {
    if (levels_db[column] < least_db) continue;
    if (runs.empty() || column - runs.back().end > gap) runs.push_back({column, column});
    runs.back().end = column + 1;
  }
  return runs;
}

/// Each column's level in a band.
std::vector<float> band_levels_db(const SearchPlan& plan, BinRange bins, const SearchBatch& batch, const Buffer& power,
                                  Backend& backend) {
  const FeatureRow row{static_cast<int>(bins.begin), static_cast<int>(bins.size()), 0};
  const std::vector<float> weights(bins.size(), 1);
  const FeatureJob job{.values = plan.values, .columns = batch.columns, .rows = {&row, 1}, .weights = weights};
  const auto plane = backend.allocate(job.pitch(), Buffer::Contents::undefined);
  backend.kernels<SearchKernels>().describe(job, power, *plane);
  std::vector<float> levels_db(job.pitch());
  plane->read(0, levels_db);
  return levels_db;
}

/// Those that start in the section's own columns, whatever their length, from levels above the background.
std::vector<Match> events_in(const Detector& detector, const SearchPlan& plan, const Section& section,
                             const std::vector<float>& levels_db) {
  const double rate_hz = plan.signal.rate_hz();
  const double gap_s = detector.gap_s.value_or(detector.shortest_s / 5);
  const std::int64_t gap_columns = std::llround(gap_s * rate_hz / static_cast<double>(plan.step_samples()));
  const auto snr_db = static_cast<float>(detector.snr_db);
  const auto peak_of = [&](Range run) { return *std::max_element(&levels_db[run.begin], &levels_db[run.end]); };
  // A column stands for the step around its middle.
  const double lead_samples = static_cast<double>(plan.analysis.size - plan.analysis.nominal_hop()) / 2;
  const auto time_of = [&](std::int64_t column) {
    return (section.sample_of(static_cast<double>(column), plan) + lead_samples) / rate_hz;
  };

  std::vector<Match> events;
  const FrequencyAxis axis = plan.signal.frequencies();
  for (const Range loud : runs_above(levels_db, section.columns, snr_db, gap_columns)) {
    for (const Range run : runs_above(levels_db, loud, std::max(snr_db, peak_of(loud) - event_range_db), gap_columns)) {
      if (run.begin < section.own.begin || run.begin >= section.own.end) continue;
      events.push_back(
          {.box = {time_of(run.begin), time_of(run.end), axis.clamp(detector.low_hz), axis.clamp(detector.high_hz)},
           .score = peak_of(run)});
    }
  }
  return events;
}

}  // namespace

Detector Detector::usual_for(const FrequencyAxis& axis, double low_hz, double high_hz) {
  Detector detector{low_hz, high_hz};
  constexpr double steady_cells = 50;
  if (const double band_hz = axis.clamp(high_hz) - axis.clamp(low_hz); axis.is_complex && band_hz > 0)
    detector.shortest_s = std::min(detector.shortest_s, steady_cells / band_hz);
  // A transmission may still be long, as far as a block of the background can hold it.
  constexpr double longest_samples = 1 << 23;
  if (axis.is_complex) detector.longest_s = std::min(detector.longest_s, longest_samples / axis.rate_hz);
  return detector;
}

SearchPlan Detector::plan_for(const Signal& signal) const {
  const double rate_hz = signal.rate_hz();
  const FrequencyAxis axis = signal.frequencies();
  const double band_hz = axis.clamp(high_hz) - axis.clamp(low_hz);
  if (band_hz <= 0) {
    throw UsageError({Setting{"freq"}, fmt::format(" must hold a band between {:.12g} and {:.12g} Hz.", axis.lowest_hz,
                                                   axis.highest_hz)});
  }
  if (shortest_s > longest_s) throw UsageError({Setting{"length"}, " must run from short to long."});

  // A window of a quarter of the shortest event, unless the band would then have too few bins for a steady level.
  constexpr double least_bins = 8;
  constexpr double least_cells = 24;
  const double longest_window_s = axis.is_complex ? 4 * least_bins / band_hz : 0.02;
  const double window_s = std::max(std::min(shortest_s / 4, longest_window_s), least_bins / band_hz);
  Analysis usual{.size = 1 << std::lround(std::log2(std::clamp(window_s * rate_hz, 32.0, 65536.0)))};
  usual.hop = usual.size / 2;

  SearchPlan plan{.signal = signal, .analysis = analysis.value_or(usual).plain()};
  validate(plan.analysis);
  const double hop_s = static_cast<double>(plan.analysis.nominal_hop()) / rate_hz;
  const double column_s = std::max(shortest_s / 10, std::min(least_cells / band_hz, shortest_s / 2));
  plan.pool = static_cast<int>(std::clamp(column_s / hop_s, 1.0, 1000.0));
  const BinRange bins = axis.bins_between(low_hz, high_hz, plan.analysis.fft_size());
  plan.values = static_cast<int>(bins.end);
  plan.block_columns = std::llround(std::max(least_block_s, 4 * longest_s) / hop_s / plan.pool) + 1;
  if (bins.empty())
    throw UsageError({Setting{"freq"}, " holds no bin; widen it or use a larger ", Setting{"size"}, "."});
  constexpr std::int64_t most_block_floats = 1 << 25;
  if (axis.is_complex) {  // At a radio's rates, the background must come from as long a time as there is room for.
    const std::int64_t for_longest = std::llround(longest_s / hop_s / plan.pool) + 1;
    plan.block_columns = std::min(plan.block_columns, std::max(for_longest, most_block_floats / 4 / plan.values));
  }
  if (plan.block_columns * plan.values > most_block_floats)
    throw UsageError({Setting{"length"}, " spans too much for such short events; bring its ends closer together."});
  return plan;
}

SignalSearch Detector::search_of(const Signal& signal, const Box& range) const {
  const SearchPlan plan = plan_for(signal);
  const BinRange bins = signal.frequencies().bins_between(low_hz, high_hz, plan.analysis.fft_size());
  const auto find_in = [*this, plan, bins, range](const SearchBatch& batch, const Buffer& power, Backend& backend) {
    const auto is_wanted = [&](const Match& event) {
      const Box& box = event.box;
      return box.start_s >= range.start_s && box.start_s < range.end_s &&
             (keeps_short_events || box.duration_s() >= shortest_s) && box.duration_s() <= longest_s;
    };
    const auto block_from = [&](std::int64_t column) {
      return std::ranges::lower_bound(batch.blocks, column, {}, &Range::begin);
    };
    std::vector<float> levels_db = band_levels_db(plan, bins, batch, power, backend);
    std::vector<Match> events;
    for (const Section& section : batch.sections) {
      take_off_background({block_from(section.columns.begin), block_from(section.columns.end)}, levels_db);
      std::ranges::copy_if(events_in(*this, plan, section, levels_db), std::back_inserter(events), is_wanted);
    }
    return events;
  };
  return {plan, signal.samples_between(range.start_s, range.end_s), find_in};
}

}  // namespace hopscope
