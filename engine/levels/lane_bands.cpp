#include "engine/levels/lane_bands.hpp"

#include <algorithm>

#include "engine/cpu/frame_walker.hpp"
#include "engine/source/splice.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cpu {
namespace {

/// Frames laid on one even grid, so that lanes can walk along it.
struct Grid {
  std::int64_t hop = 0;
  std::vector<SplicePiece> pieces;
  std::vector<float*> rows;  ///< Where each frame of the grid goes. Null for one that straddles two pieces.
};

/// Frames that overlap share their samples, unless too many would then be wasted where the pieces meet.
std::int64_t grid_hop(std::span<const std::int64_t> first_samples, std::int64_t size, std::int64_t hop) {
  std::int64_t wasted = 0;
  for (std::size_t frame = 1; frame < first_samples.size(); ++frame) {
    if (first_samples[frame] != first_samples[frame - 1] + hop) wasted += ceil_div(size, hop) - 1;
  }
  return hop < size && 4 * wasted <= std::ssize(first_samples) ? hop : size;
}

Grid lay_out(std::span<const std::int64_t> first_samples, const Analysis& analysis, float* out, std::size_t bands) {
  Grid grid;
  grid.hop = grid_hop(first_samples, analysis.size, analysis.nominal_hop());
  for (std::size_t frame = 0; frame < first_samples.size(); ++frame) {
    const SampleRange samples{first_samples[frame], first_samples[frame] + analysis.size};
    if (frame > 0 && samples.begin == first_samples[frame - 1] + grid.hop) {
      grid.pieces.back().source.end = samples.end;
    } else {
      if (frame > 0) grid.rows.insert(grid.rows.end(), ceil_div(analysis.size, grid.hop) - 1, nullptr);
      grid.pieces.push_back({samples, std::ssize(grid.rows) * grid.hop});
    }
    grid.rows.push_back(out + frame * bands);
  }
  return grid;
}

}  // namespace

std::optional<LaneBands> LaneBands::plan(const Analysis& analysis, double rate_hz,
                                         std::span<const WeightedBins> bands) {
  const int size = analysis.fft_size();
  LaneBands made;
  made.fft_ = size <= largest_lane_size ? make_lane_fft(size) : nullptr;
  if (!made.fft_) return std::nullopt;
  made.analysis_ = analysis;
  made.analysis_.centered = false;

  const float edge_gain = tapers_for(made.analysis_, FrequencyAxis::of_real(rate_hz), {})->edge_gain;
  for (const auto& [bins, weights] : bands) {
    auto& terms = made.bands_.emplace_back();
    for (auto bin = bins.begin; bin < bins.end; ++bin) {
      const bool is_edge = bin == 0 || 2 * bin == size;
      terms.push_back({made.fft_->slots()[bin], weights[bin - bins.begin] * (is_edge ? edge_gain : 1)});
    }
    std::ranges::sort(terms, {}, &WeightedSlot::slot);  // The order in memory.
  }
  return made;
}

std::vector<float> LaneBands::sum(const Signal& signal, std::span<const std::int64_t> first_samples,
                                  const std::stop_token& stop) const {
  std::vector<float> powers(first_samples.size() * bands_.size());
  if (powers.empty()) return powers;
  Grid grid = lay_out(first_samples, analysis_, powers.data(), bands_.size());
  const std::int64_t frames = std::ssize(grid.rows);
  const Signal spliced = splice(signal, std::move(grid.pieces), (frames - 1) * grid.hop + analysis_.size);
  const ColumnJob job = frame_job(spliced, analysis_, grid.hop, stop);

  // A thread's buffers take megabytes, which only a few frames in each lane repay.
  constexpr std::int64_t fewest_steps = 4;
  const auto threads = std::clamp<std::int64_t>(frames / fewest_steps / fft_->lanes(), 1, available_threads());
  const std::vector<Range> parts = split_evenly({0, frames}, static_cast<int>(threads));
  parallel_for(threads, [&](std::int64_t part, int /*worker*/) { sum_part(job, parts[part], grid.rows, stop); });
  return powers;
}

void LaneBands::sum_part(const ColumnJob& job, FrameRange frames, std::span<float* const> rows,
                         const std::stop_token& stop) const {
  const std::size_t lanes = fft_->lanes();
  const std::vector<Range> runs = split_evenly(frames, fft_->lanes());
  FrameWalker walker(job, *fft_, runs.front().size());
  Spectra spectra(fft_->values());
  Floats sums(bands_.size() * lanes);
  walker.start(runs);
  while (walker.next(stop)) {
    walker.transform(0, spectra);
    sum_bands(spectra, bands_, sums.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::int64_t frame = runs[lane].begin + walker.step();
      if (frame >= runs[lane].end || rows[frame] == nullptr) continue;
      for (std::size_t band = 0; band < bands_.size(); ++band) rows[frame][band] = sums.data()[band * lanes + lane];
    }
  }
}

}  // namespace hopscope::cpu
