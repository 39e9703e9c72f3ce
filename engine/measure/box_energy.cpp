#include "engine/measure/box_energy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/cpu/vector_ops.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {

Range BoxEnergy::span_of(const BoxFrames& frames) {
  const auto stretches = frames.job.gaps->stretches(frames.samples, frames.job.signal.length);
  return frames.samples.within({stretches.front().begin, stretches.back().end});
}

BoxEnergy::BoxEnergy(const FrameReader& reader, const BoxFrames& frames)
    : frames_(frames), job_(frames.job), size_(frames.analysis.size), span_(span_of(frames)) {
  const auto stretches = job_.gaps->stretches(frames.samples, job_.signal.length);
  const Range first = stretches.front().within(frames.samples);
  const Range last = stretches.back().within(frames.samples);

  std::vector<FrameRun> runs;
  add_edge_runs({span_.begin - size_ + 1, span_.begin}, first, runs);
  const std::size_t head_count = runs.size();
  add_edge_runs({std::max(span_.begin, span_.end - size_ + 1), span_.end}, last, runs);
  const std::size_t edge_count = runs.size();
  add_background_runs(runs);
  spectra_ = reader.pool_runs(job_.signal, frames.analysis, runs);

  const auto slice_of = [&](std::size_t run) {
    const SampleRange samples{runs[run].first_sample, runs[run].first_sample + size_};
    return with_energy(
        {samples, static_cast<double>(edge_stride()), std::span(spectra_).subspan(run * job_.values, job_.values)});
  };
  for (std::size_t run = 0; run < edge_count; ++run) {
    slices_.push_back(slice_of(run));
    const SampleRange heard = slices_.back().samples.within(runs[run].heard);
    coverage_ += slices_.back().frames *
                 taper_energy({heard.begin - runs[run].first_sample, heard.end - runs[run].first_sample});
  }
  if (frames.are_inside || coverage_ == 0) add_inner_slices(head_count);
  for (std::size_t run = edge_count; run < runs.size(); ++run) background_.push_back(slice_of(run).band_energy);
}

std::vector<float> BoxEnergy::spectrum() const {
  std::vector<float> sums(frames_.bins.size());
  for (const Slice& slice : slices_) {
    const auto weight = static_cast<float>(slice.frames / coverage_);
    const float* const power = &slice.power[frames_.bins.begin];
    for (std::size_t bin = 0; bin < sums.size(); ++bin) sums[bin] += weight * power[bin];
  }
  for (auto bin = frames_.bins.begin; bin < frames_.bins.end; ++bin)
    sums[bin - frames_.bins.begin] *= static_cast<float>(frames_.energy_factor(bin));
  return sums;
}

std::vector<double> BoxEnergy::over_time(const SampleFigures& samples) const {
  const std::int64_t block = samples.block_samples;
  std::vector<double> energy(samples.block_energy.size());
  std::vector<float> shares;
  for (const Slice& slice : slices_) {
    const Range own = slice.samples.within(span_);
    if (own.empty()) continue;
    const Range blocks{(own.begin - span_.begin) / block, ceil_div(own.end - span_.begin, block)};
    shares.assign(&samples.block_energy[blocks.begin], samples.block_energy.data() + blocks.end);
    for (std::int64_t index = 0; index < blocks.size() && slice.samples.size() == size_ && block < size_; ++index) {
      const std::int64_t middle = span_.begin + (blocks.begin + index) * block + block / 2 - slice.samples.begin;
      const float weight = job_.tapers->weights[std::clamp<std::int64_t>(middle, 1, size_ - 2)];
      shares[index] *= weight * weight;
    }
    const double total = cpu::sum_of(shares);
    const double factor = total > 0 ? slice.frames * slice.band_energy / total : 0;
    for (std::int64_t index = 0; index < blocks.size(); ++index) energy[blocks.begin + index] += factor * shares[index];
  }
  return energy;
}

double BoxEnergy::background() const {
  if (background_.empty()) return 0;
  std::vector<double> quiet = background_;
  std::ranges::sort(quiet);
  constexpr double event_ratio = 4;
  quiet.erase(std::ranges::upper_bound(quiet, event_ratio * quiet[(quiet.size() - 1) / 2]), quiet.end());
  return std::reduce(quiet.begin(), quiet.end()) / static_cast<double>(quiet.size()) / taper_energy({0, size_});
}

void BoxEnergy::add_edge_runs(Range starts, SampleRange heard, std::vector<FrameRun>& runs) const {
  const FrameGrid& grid = frames_.own_grid;
  const FrameRange frames = whole_frames(grid, {starts.begin, starts.end - 1 + size_});
  for (auto frame = frames.begin + edge_stride() / 2; frame < frames.end; frame += edge_stride())
    runs.push_back({grid.start(frame), 1, heard});
}

void BoxEnergy::add_background_runs(std::vector<FrameRun>& runs) const {
  constexpr double least_reach_s = 0.5;
  constexpr std::int64_t wanted_cells = 1000;
  const std::int64_t cells_per_frame = ceil_div(frames_.bins.size() * size_, frames_.analysis.fft_size());
  const std::int64_t per_side =
      std::clamp<std::int64_t>(wanted_cells / cells_per_frame, 4, job_.values < (1 << 16) ? 20 : 4);
  const std::int64_t reach = std::max<std::int64_t>(span_.size(), std::llround(least_reach_s * job_.signal.rate_hz()));
  const std::int64_t step = std::max<std::int64_t>(size_ / 2, (reach - size_) / per_side);
  for (std::int64_t index = 0; index < per_side; ++index) {
    for (const std::int64_t start : {span_.begin - size_ - index * step, span_.end + index * step}) {
      const SampleRange samples{start, start + size_};
      const bool is_recorded = samples.within({0, job_.signal.length}) == samples && job_.gaps->within(samples).empty();
      // What lies beyond a closed gap only seems near.
      const SampleRange with_box{std::min(samples.begin, span_.begin), std::max(samples.end, span_.end)};
      const bool is_near = std::ranges::none_of(job_.gaps->within(with_box), &Range::empty);
      if (is_recorded && is_near) runs.push_back({start, 1});
    }
  }
}

void BoxEnergy::add_inner_slices(std::size_t position) {
  std::vector<Slice> inner;
  double total = 0;
  for (std::int64_t column = 0; column < frames_.means.columns(); ++column) {
    const Range own = frames_.means.frames(column);
    const auto counted = static_cast<double>(count_frames(job_, own));
    inner.push_back(
        with_energy({job_.frames.samples(own), counted, std::span(frames_.means.column(column), job_.values)}));
    total += counted;
  }
  coverage_ += total * taper_energy({0, size_});
  slices_.insert(slices_.begin() + static_cast<std::ptrdiff_t>(position), inner.begin(), inner.end());
}

BoxEnergy::Slice BoxEnergy::with_energy(Slice slice) const {
  const auto band = slice.power.subspan(frames_.bins.begin, frames_.bins.size());
  const double usual = frames_.energy_factor(1);
  slice.band_energy = usual * cpu::sum_of(band) + (frames_.energy_factor(frames_.bins.begin) - usual) * band.front();
  if (band.size() > 1) slice.band_energy += (frames_.energy_factor(frames_.bins.end - 1) - usual) * band.back();
  return slice;
}

double BoxEnergy::taper_energy(Range places) const {
  const float* const first = job_.tapers->weights.data() + std::min<std::int64_t>(places.begin, size_);
  return cpu::dot(first, first, places.size());
}

}  // namespace hopscope
