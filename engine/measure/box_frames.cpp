#include "engine/measure/box_frames.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope {
namespace {

/// Moves them back by less than a hop, so that they lie in the box's first stretch as they would in a file of it.
void start_with_stretch(ColumnJob& job, SampleRange samples) {
  const std::vector<Range> stretches = job.gaps->stretches(samples, job.signal.length);
  if (stretches.empty()) return;
  const std::int64_t hop = job.frames.hop;
  const std::int64_t shift = ceil_div(stretches.front().begin, hop) * hop - stretches.front().begin;
  job.frames.first_sample -= shift;
  job.frames.first_position -= static_cast<double>(shift);
}

void place_frames(FrameGrid& frames, SampleRange samples) {
  const std::int64_t first = frames.start(ceil_div(samples.begin - frames.first_sample, frames.hop));
  const std::int64_t spare = samples.end - first - frames.size;
  frames.count = spare >= 0 ? 1 + spare / frames.hop : 1;
  frames.first_sample = spare >= 0 ? first : samples.begin + (samples.size() - frames.size) / 2;
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

/// Where a gap leaves the box no frame, one beside that gap. Throws UsageError where nothing in the box was recorded.
void keep_out_of_gaps(ColumnJob& job, const Box& box, SampleRange samples) {
  if (job.gaps->covers(samples))
    throw UsageError(fmt::format("Nothing was recorded from {:g} to {:g} s.", box.start_s, box.end_s));
  if (count_frames(job, {0, job.frames.count}) > 0) return;

  const auto overlap = [&](SampleRange stretch) { return stretch.within(samples).size(); };
  const SampleRange stretch = std::ranges::max(job.gaps->stretches(samples, job.signal.length), {}, overlap);
  FrameGrid& frames = job.frames;
  const std::int64_t spare = stretch.size() - frames.size;
  frames.count = 1;
  frames.first_sample =
      stretch.begin + (spare < 0 ? spare / 2 : std::clamp<std::int64_t>(samples.begin - stretch.begin, 0, spare));
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

}  // namespace

PooledFrames::PooledFrames(const FrameReader& reader, ColumnJob job, FrameRange frames, Pool pool)
    : frames_(frames),
      values_(job.values),
      per_column_(ceil_div(frames.size(), std::clamp((1 << 22) / job.values, 2, 4096))) {
  job.pool = pool;
  job.grid = {static_cast<double>(frames.begin), static_cast<double>(per_column_), per_column_, frames.end, false};
  power_ = HostBuffer::fetch(reader.columns(job, {0, columns()}), columns() * values_);
}

BoxFrames BoxFrames::of(const FrameReader& reader, const Signal& whole, const Analysis& analysis,
                        const Box& whole_box) {
  const Signal signal = tuned_for(whole, cut_to_signal(whole_box, whole, "The selection"));
  const Analysis plain = analysis.plain();
  validate(plain);
  const Box box = cut_to_signal(whole_box, signal, "The selection");
  const double rate_hz = signal.rate_hz();
  const Range exact{std::llround(box.start_s * rate_hz), std::llround(box.end_s * rate_hz)};
  const std::int64_t first = std::min(exact.begin, signal.length - 1);
  const SampleRange samples{first, std::max(first + 1, exact.end)};

  ColumnJob job = frame_job(signal, plain, plain.nominal_hop());
  start_with_stretch(job, samples);
  const FrameGrid own_grid = job.frames;
  const bool has_frames = !whole_frames(job.frames, samples).empty();
  place_frames(job.frames, exact);
  const bool are_inside = has_frames && count_frames(job, {0, job.frames.count}) > 0;
  keep_out_of_gaps(job, box, samples);
  job.grid = ColumnGrid::one_per_frame(job.frames.count);
  check_work(2 * static_cast<double>(count_frames(job, {0, job.frames.count})) * plain.fft_size());

  const BinRange bins = signal.frequencies().bins_for(box.low_hz, box.high_hz, plain.fft_size());
  PooledFrames means(reader, job, {0, job.frames.count}, Pool::mean);
  return {plain, box, samples, bins, own_grid, std::move(job), are_inside, std::move(means)};
}

double BoxFrames::energy_factor(std::int64_t bin) const {
  const bool has_mirror_image = !job.signal.is_complex() && bin > 0 && 2 * bin < job.tapers->fft_size;
  return (has_mirror_image ? 2.0 : 1.0 / job.tapers->edge_gain) / job.tapers->fft_size;
}

}  // namespace hopscope
