#include "engine/scan/stretches.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

double frame_starting_at(const FrameGrid& frames, std::int64_t sample) {
  return static_cast<double>(sample - frames.first_sample) / static_cast<double>(frames.hop);
}

}  // namespace

SampleRange samples_in_pixels(const PixelGrid& grid, PixelRange pixels) {
  const auto left_of = [&](std::int64_t x) {
    return (static_cast<double>(grid.first + x) + grid.phase) * grid.samples;
  };
  constexpr double rounding = 1e-3;
  const std::int64_t first = std::llround(std::floor(left_of(pixels.begin) + rounding));
  return {first, std::max<std::int64_t>(first + 1, std::llround(std::ceil(left_of(pixels.end) - rounding)))};
}

FrameRange whole_frames(const FrameGrid& frames, SampleRange samples) {
  return {std::llround(std::ceil(frame_starting_at(frames, samples.begin))),
          std::llround(std::floor(frame_starting_at(frames, samples.end - frames.size))) + 1};
}

FrameRange frames_in_stretch(const FrameGrid& frames, SampleRange stretch) {
  if (const Range whole = whole_frames(frames, stretch); !whole.empty()) return whole;
  const std::int64_t middle = std::llround(frame_starting_at(frames, (stretch.begin + stretch.end - frames.size) / 2));
  return {middle, middle + 1};
}

FrameRange frames_in_stretch(const FrameGrid& frames, SampleRange stretch, std::int64_t signal_length) {
  const std::int64_t overhang = frames.size + frames.hop;
  return frames_in_stretch(frames, {stretch.begin == 0 ? -overhang : stretch.begin,
                                    stretch.end == signal_length ? signal_length + overhang : stretch.end});
}

std::vector<FrameRange> counted_frames(const ColumnJob& job, FrameRange frames) {
  if (frames.empty()) return {};
  if (job.gaps->empty()) return {frames};
  std::vector<FrameRange> runs;
  std::int64_t done = frames.begin;
  for (const SampleRange stretch : job.gaps->stretches(job.frames.samples(frames), job.signal.length)) {
    const Range run = frames_in_stretch(job.frames, stretch, job.signal.length).within({done, frames.end});
    if (run.empty()) continue;
    runs.push_back(run);
    done = run.end;
  }
  return runs;
}

std::int64_t count_frames(const ColumnJob& job, FrameRange frames) {
  std::int64_t count = 0;
  for (const Range run : counted_frames(job, frames)) count += run.size();
  return count;
}

void keep_to_stretches(const ColumnJob& job, const PixelGrid& pixels, PixelColumns& columns) {
  if (job.gaps->empty()) return;
  std::int64_t lowest = PixelColumns::none;
  for (int x = 0; x < pixels.width; ++x) {
    const std::int64_t own = std::exchange(columns.of_pixel[x], PixelColumns::none);
    if (own == PixelColumns::none) continue;

    std::int64_t& nearest = columns.of_pixel[x];
    for (const SampleRange stretch : job.gaps->stretches(samples_in_pixels(pixels, {x, x + 1}), job.signal.length)) {
      const FrameRange frames = frames_in_stretch(job.frames, stretch, job.signal.length).within({0, job.frames.count});
      const Range filled = job.grid.columns(frames).within({lowest, -PixelColumns::none});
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
    const SampleRange samples = samples_in_pixels(pixels, {x, x + 1});
    while (gap != in_view.end() && gap->end < samples.end) ++gap;
    if (gap == in_view.end() || gap->begin > samples.begin) continue;
    if (runs.empty() || runs.back().end != x) runs.push_back({x, x});
    runs.back().end = x + 1;
  }
  return runs;
}

}  // namespace hopscope
