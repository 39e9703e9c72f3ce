#include "engine/search/detector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/rows.hpp"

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
std::vector<Range> runs_above(const std::vector<float>& levels_db, Range columns, float least_db, std::int64_t gap) {
  std::vector<Range> runs;
  for (auto column = columns.begin; column < columns.end; ++column) {
    if (levels_db[column] < least_db) continue;
    if (runs.empty() || column - runs.back().end > gap) runs.push_back({column, column});
    runs.back().end = column + 1;
  }
  return runs;
}

}  // namespace

ScanPlan Detector::plan_for(const Signal& signal) const {
  const double rate_hz = signal.rate_hz();
  if (low_hz >= std::min(high_hz, rate_hz / 2))
    throw UsageError({Setting{"freq"}, fmt::format(" must hold a band below {:g} Hz.", rate_hz / 2)});
  if (shortest_s > longest_s) throw UsageError({Setting{"length"}, " must run from short to long."});

  // A window of a quarter of the shortest event, unless the band would then have too few bins for a steady level.
  constexpr double least_bins = 8;
  constexpr double least_cells = 24;
  const double band_hz = std::min(high_hz, rate_hz / 2) - low_hz;
  const double window_s = std::max(std::min(shortest_s / 4, 0.02), least_bins / band_hz);
  Analysis usual{.size = 1 << std::lround(std::log2(std::clamp(window_s * rate_hz, 32.0, 65536.0)))};
  usual.hop = usual.size / 2;

  ScanPlan plan{.signal = signal, .analysis = analysis.value_or(usual).plain()};
  validate(plan.analysis);
  const double hop_s = static_cast<double>(plan.analysis.nominal_hop()) / rate_hz;
  const double column_s = std::max(shortest_s / 10, std::min(least_cells / band_hz, shortest_s / 2));
  plan.pool = static_cast<int>(std::clamp(column_s / hop_s, 1.0, 1000.0));
  plan.values = static_cast<int>(bins_between(low_hz, high_hz, plan.analysis.fft_size(), rate_hz).end);
  plan.block_columns = std::llround(std::max(least_block_s, 4 * longest_s) / hop_s / plan.pool) + 1;
  if (bins_between(low_hz, high_hz, plan.analysis.fft_size(), rate_hz).empty())
    throw UsageError({Setting{"freq"}, " holds no bin; widen it or use a larger ", Setting{"size"}, "."});
  constexpr std::int64_t most_block_floats = 1 << 25;
  if (plan.block_columns * plan.values > most_block_floats)
    throw UsageError({Setting{"length"}, " spans too much for such short events; bring its ends closer together."});
  return plan;
}

void Detector::search(Backend& backend, const Signal& signal, const Box& range, const MatchListener& found,
                      const std::stop_token& stop, const Progress& progress) const {
  const ScanPlan plan = plan_for(signal);
  const double rate_hz = signal.rate_hz();
  const Range bins = bins_between(low_hz, high_hz, plan.analysis.fft_size(), rate_hz);
  const FeatureRow row{static_cast<int>(bins.begin), static_cast<int>(bins.size()), 0};
  const std::vector<float> weights(bins.size(), 1);
  const std::int64_t gap =
      std::llround(gap_s.value_or(shortest_s / 5) * rate_hz / static_cast<double>(plan.step_samples()));
  // A column stands for the step around its middle.
  const double lead_samples = static_cast<double>(plan.analysis.size - plan.analysis.nominal_hop()) / 2;

  const auto consume = [&](const ScanBatch& batch, const Buffer& power) {
    const FeatureJob job{.values = plan.values, .columns = batch.columns, .rows = {&row, 1}, .weights = weights};
    const auto plane = backend.allocate(job.pitch(), Backend::Contents::undefined);
    backend.describe(job, power, *plane);
    std::vector<float> levels_db(job.pitch());
    plane->read(0, levels_db);

    std::vector<Match> events;
    for (const Section& section : batch.sections) {
      const auto block_from = [&](std::int64_t column) {
        return std::ranges::lower_bound(batch.blocks, column, {}, &Range::begin);
      };
      take_off_background({block_from(section.columns.begin), block_from(section.columns.end)}, levels_db);
      const auto peak_of = [&](Range run) { return *std::max_element(&levels_db[run.begin], &levels_db[run.end]); };
      const auto time_of = [&](std::int64_t column) {
        return (section.sample_of(static_cast<double>(column), plan) + lead_samples) / rate_hz;
      };

      for (const Range loud : runs_above(levels_db, section.columns, static_cast<float>(snr_db), gap)) {
        const float least_db = std::max(static_cast<float>(snr_db), peak_of(loud) - event_range_db);
        for (const Range run : runs_above(levels_db, loud, least_db, gap)) {
          const Box box{time_of(run.begin), time_of(run.end), low_hz, std::min(high_hz, rate_hz / 2)};
          const bool is_own = run.begin >= section.own.begin && run.begin < section.own.end;
          if (is_own && box.start_s >= range.start_s && box.start_s < range.end_s && box.duration_s() >= shortest_s &&
              box.duration_s() <= longest_s)
            events.push_back({.box = box, .score = peak_of(run)});
        }
      }
    }
    return events;
  };
  scan(backend, plan, samples_of(range, signal), consume, found, stop, progress);
}

}  // namespace hopscope
