#include "engine/dsp/pixel_columns.hpp"

#include <algorithm>

namespace hopscope {
namespace {

/// Keeps a frame that lies exactly on a border on one side of it, whatever the rounding.
constexpr double border_margin_frames = 1e-5;

constexpr double least_overlap_to_reach_end_frames = 0.25;

double round_to_bits(double value, int bits) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, bits)), exponent - bits);
}

}  // namespace

PixelGrid PixelGrid::of(double start_sample, double end_sample, int width) {
  constexpr double phases = 1 << 16;
  const double samples = round_to_bits((end_sample - start_sample) / width, 30);
  const double position = std::round(start_sample / samples * phases) / phases;
  return {samples, position - std::floor(position), std::llround(std::floor(position)), width};
}

PixelColumns PixelColumns::of(const PixelGrid& pixels, const FrameGrid& frames, std::int64_t signal_length) {
  const double step = pixels.samples / static_cast<double>(frames.hop);
  const bool pooled = step >= 1;
  PixelColumns result{ColumnGrid::one_per_frame(frames.count), std::vector<std::int64_t>(pixels.width, none)};
  if (frames.count == 0) return result;
  Range filled{0, frames.count};
  if (pooled) {
    auto& grid = result.grid;
    const double pool = std::ceil(step);
    // Column 0 takes the `pool` frames nearest to the middle of pixel 0, so it starts half of them before that. The
    // margin goes backwards, so that a frame exactly on the view's first edge belongs to the view.
    grid.origin = frames.frame_at((pixels.phase + 0.5) * pixels.samples) - pool / 2 - border_margin_frames;
    grid.step = step;
    grid.frames_per_column = std::llround(pool);

    // Centred frames can put a last one exactly on the signal's end. Columns that are well wider than their pixels
    // reach it anyway, and the others must adopt it.
    grid.adopts_last_frame = pool - step < least_overlap_to_reach_end_frames && frames.first_position == 0 &&
                             signal_length % frames.hop == 0;

    // The columns that hold a frame: start from bounds that are surely too wide, and move in.
    filled = {std::llround(std::floor((-pool - grid.origin) / step)) - 1,
              std::llround((static_cast<double>(frames.count) - grid.origin) / step) + 2};
    while (grid.frames(filled.begin).empty()) ++filled.begin;
    while (grid.frames(filled.end - 1).empty()) --filled.end;
  }
  for (int x = 0; x < pixels.width; ++x) {
    const double left = (static_cast<double>(pixels.first + x) + pixels.phase) * pixels.samples;
    if (left + pixels.samples <= 0 || left >= static_cast<double>(signal_length)) continue;
    const std::int64_t column =
        pooled ? pixels.first + x : std::llround(std::ceil(frames.frame_at(left + pixels.samples / 2) - 0.5));
    result.of_pixel[x] = std::clamp(column, filled.begin, filled.end - 1);
  }
  return result;
}

ColumnRange PixelColumns::columns(PixelRange pixels) const {
  while (!pixels.empty() && of_pixel[pixels.begin] == none) ++pixels.begin;
  while (!pixels.empty() && of_pixel[pixels.end - 1] == none) --pixels.end;
  return pixels.empty() ? Range{} : Range{of_pixel[pixels.begin], of_pixel[pixels.end - 1] + 1};
}

}  // namespace hopscope
