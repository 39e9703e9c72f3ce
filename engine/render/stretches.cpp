#include "engine/render/stretches.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

/// The columns that pool any of these frames.
Range columns_of(const ColumnGrid& grid, Range frames) {
  if (frames.empty()) return {};
  const auto first_frame = [&](std::int64_t column) {
    return std::llround(std::ceil(std::fma(static_cast<double>(column), grid.step, grid.origin)));
  };
  const auto first_column_from = [&](std::int64_t frame) {
    std::int64_t column = std::llround(std::floor((static_cast<double>(frame - 1) - grid.origin) / grid.step)) - 1;
    while (first_frame(column) < frame) ++column;
    return column;
  };
  return {first_column_from(frames.begin - grid.frames_per_column + 1), first_column_from(frames.end)};
}

/// The same columns, from these frames alone.
ColumnJob limited_to(ColumnJob job, Range frames) {
  const auto skipped = static_cast<double>(frames.begin);
  job.grid.adopts_last_frame = job.grid.adopts_last_frame && frames.end == job.grid.frame_count;
  job.frames.first_sample = job.frames.start(frames.begin);
  job.frames.count = job.grid.frame_count = frames.size();
  job.grid.origin -= skipped;
  if (job.reassignment) job.reassignment->origin -= skipped;
  return job;
}

double frame_starting_at(const FrameGrid& frames, std::int64_t sample) {
  return static_cast<double>(sample - frames.first_sample) / static_cast<double>(frames.hop);
}

}  // namespace

Range samples_in_pixels(const PixelGrid& grid, Range pixels) {
  const auto left_of = [&](std::int64_t x) {
    return (static_cast<double>(grid.first + x) + grid.phase) * grid.samples;
  };
  constexpr double rounding = 1e-3;
  const std::int64_t first = std::llround(std::floor(left_of(pixels.begin) + rounding));
  return {first, std::max<std::int64_t>(first + 1, std::llround(std::ceil(left_of(pixels.end) - rounding)))};
}

Range whole_frames(const FrameGrid& frames, Range samples) {
  return {std::llround(std::ceil(frame_starting_at(frames, samples.begin))),
          std::llround(std::floor(frame_starting_at(frames, samples.end - frames.size))) + 1};
}

Range frames_in_stretch(const FrameGrid& frames, Range stretch) {
  if (const Range whole = whole_frames(frames, stretch); !whole.empty()) return whole;
  const std::int64_t middle = std::llround(frame_starting_at(frames, (stretch.begin + stretch.end - frames.size) / 2));
  return {middle, middle + 1};
}

Range frames_in_stretch(const FrameGrid& frames, Range stretch, std::int64_t signal_length) {
  const std::int64_t overhang = frames.size + frames.hop;
  return frames_in_stretch(frames, {stretch.begin == 0 ? -overhang : stretch.begin,
                                    stretch.end == signal_length ? signal_length + overhang : stretch.end});
}

std::vector<Range> counted_frames(const ColumnJob& job, Range frames) {
  if (frames.empty()) return {};
  if (job.gaps->empty()) return {frames};
  std::vector<Range> runs;
  std::int64_t done = frames.begin;
  for (const Range stretch : job.gaps->stretches(job.frames.samples(frames), job.signal.length)) {
    const Range run = frames_in_stretch(job.frames, stretch, job.signal.length).within({done, frames.end});
    if (run.empty()) continue;
    runs.push_back(run);
    done = run.end;
  }
  return runs;
}

std::int64_t count_frames(const ColumnJob& job, Range frames) {
  std::int64_t count = 0;
  for (const Range run : counted_frames(job, frames)) count += run.size();
  return count;
}

StageTimes analyse_recorded(Backend& backend, const ColumnJob& job, Range columns, Buffer& out, std::int64_t first_slot,
                            const std::stop_token& stop, const Progress& progress) {
  const Range all_frames = job.frames_of(columns);
  if (all_frames.empty() || job.gaps->within(job.frames.samples(all_frames)).empty())
    return backend.analyse(job, columns, out, first_slot, stop, progress);

  StageTimes times;
  // The last column so far, which the next stretch may have a share in too.
  std::int64_t shared_column = PixelColumns::none;
  std::int64_t shared_frames = 0;
  std::vector<float> before(job.values);
  std::vector<float> added(job.values);

  const std::vector<Range> runs = counted_frames(job, all_frames);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    throw_if_stopped(stop);
    Range own = columns_of(job.grid, runs[index]).within(columns);
    own.begin = std::max(own.begin, shared_column);
    if (own.empty()) continue;
    const ColumnJob part = limited_to(job, runs[index]);
    const std::int64_t slot = first_slot + own.begin - columns.begin;
    const bool shares = own.begin == shared_column;
    if (shares) out.read(slot * job.values, before);
    times += backend.analyse(part, own, out, slot, stop, progress.step(index, runs.size()));

    if (shares) {
      out.read(slot * job.values, added);
      const std::int64_t frames = part.grid.frames(own.begin).size();
      const auto share =
          static_cast<float>(frames) / static_cast<float>(std::max<std::int64_t>(1, shared_frames + frames));
      for (int value = 0; value < job.values; ++value) {
        added[value] = job.pool == Pool::mean ? before[value] + share * (added[value] - before[value])
                                              : std::max(before[value], added[value]);
      }
      backend.store(added, out, slot * job.values);
    }
    shared_frames = (own.end - 1 == shared_column ? shared_frames : 0) + part.grid.frames(own.end - 1).size();
    shared_column = own.end - 1;
  }
  return times;
}

void keep_to_stretches(const ColumnJob& job, const PixelGrid& pixels, PixelColumns& columns) {
  if (job.gaps->empty()) return;
  std::int64_t lowest = PixelColumns::none;
  for (int x = 0; x < pixels.width; ++x) {
    const std::int64_t own = std::exchange(columns.of_pixel[x], PixelColumns::none);
    if (own == PixelColumns::none) continue;

    std::int64_t& nearest = columns.of_pixel[x];
    for (const Range stretch : job.gaps->stretches(samples_in_pixels(pixels, {x, x + 1}), job.signal.length)) {
      const Range frames = frames_in_stretch(job.frames, stretch, job.signal.length).within({0, job.frames.count});
      const Range filled = columns_of(job.grid, frames).within({lowest, -PixelColumns::none});
      if (filled.empty()) continue;
      const std::int64_t candidate = std::clamp(own, filled.begin, filled.end - 1);
      if (std::abs(candidate - own) < std::abs(nearest - own)) nearest = candidate;
      if (nearest == own) break;
    }
    lowest = std::max(lowest, nearest);
  }
}

std::vector<Range> blank_pixels(const Gaps& gaps, const PixelGrid& pixels) {
  std::vector<Range> runs;
  const auto in_view = gaps.within(samples_in_pixels(pixels, {0, pixels.width}));
  auto gap = in_view.begin();
  for (int x = 0; x < pixels.width && gap != in_view.end(); ++x) {
    // Every painting asks, and walking along a year's gaps is quicker than a search for each pixel.
    const Range samples = samples_in_pixels(pixels, {x, x + 1});
    while (gap != in_view.end() && gap->end < samples.end) ++gap;
    if (gap == in_view.end() || gap->begin > samples.begin) continue;
    if (runs.empty() || runs.back().end != x) runs.push_back({x, x});
    runs.back().end = x + 1;
  }
  return runs;
}

}  // namespace hopscope
