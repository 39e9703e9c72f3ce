#include "engine/summaries/pixel_sums.hpp"

#include <algorithm>
#include <utility>

namespace hopscope {

PixelSums::PixelSums(const PixelGrid& grid, PixelRange pixels, Pool pool, std::span<float> out)
    : grid_(grid), pixels_(pixels), out_(out) {
  for (std::int64_t index = 0; index < pixels.size(); ++index) {
    const std::size_t values = out.size() / pixels.size();
    sums_.push_back({ColumnSum(out.subspan(index * values, values), pool)});
  }
}

void PixelSums::add(Range own, SampleRange samples, const PackedColumn& column) {
  const auto begin = static_cast<double>(samples.begin);
  const auto end = static_cast<double>(samples.end);
  const std::int64_t home = pixel_at((begin + end) / 2);
  const Range touched = own.within({pixel_at(begin + 0.5), pixel_at(end - 0.5) + 1});
  for (auto x = touched.begin; x < touched.end; ++x) {
    Pixel& pixel = sums_[x - pixels_.begin];
    if (x == home && !std::exchange(pixel.has_own, true)) pixel.sum.clear();
    if (x == home || !pixel.has_own) pixel.sum.add(column);
  }
}

void PixelSums::fill_empty(float value) {
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    const std::size_t values = sums_[index].sum.powers().size();
    if (sums_[index].sum.frames() == 0) std::ranges::fill(out_.subspan(index * values, values), value);
  }
}

std::int64_t PixelSums::pixel_at(double sample) const {
  return std::llround(std::floor(sample / grid_.samples - grid_.phase)) - grid_.first;
}

}  // namespace hopscope
