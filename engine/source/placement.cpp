#include "engine/source/placement.hpp"

#include <algorithm>

namespace hopscope {

void SamplePlacement::add_break(Range skipped, std::int64_t gap_samples) {
  const std::int64_t begin = placed_length(skipped.begin);
  breaks_.push_back({.skipped = skipped, .gap = {begin, begin + gap_samples}});
}

double SamplePlacement::placed(double stored, bool is_end) const {
  const auto after = std::ranges::partition_point(breaks_, [&](const Break& one) {
    const auto begin = static_cast<double>(one.skipped.begin);
    return is_end ? begin < stored : begin <= stored;
  });
  if (after == breaks_.begin()) return stored;
  const Break& last = *std::prev(after);
  return static_cast<double>(last.gap.end) + std::max(0.0, stored - static_cast<double>(last.skipped.end));
}

double SamplePlacement::stored(double placed) const {
  const auto after = std::ranges::partition_point(
      breaks_, [&](const Break& one) { return static_cast<double>(one.gap.begin) <= placed; });
  if (after == breaks_.begin()) return placed;
  const Break& last = *std::prev(after);
  return static_cast<double>(last.skipped.end) + std::max(0.0, placed - static_cast<double>(last.gap.end));
}

std::int64_t SamplePlacement::placed_length(std::int64_t stored_length) const {
  return breaks_.empty() ? stored_length : breaks_.back().gap.end + stored_length - breaks_.back().skipped.end;
}

}  // namespace hopscope
