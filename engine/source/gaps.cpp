#include "engine/source/gaps.hpp"

#include <algorithm>

namespace hopscope {

Gaps::Gaps(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  for (const Range range : ranges) {
    if (ranges_.empty() || range.begin > ranges_.back().end) {
      ranges_.push_back(range);
    } else {
      ranges_.back().end = std::max(ranges_.back().end, range.end);
    }
  }
}

std::int64_t Gaps::samples() const {
  std::int64_t total = 0;
  for (const Range gap : ranges_) total += gap.size();
  return total;
}

std::span<const Range> Gaps::within(Range samples) const {
  const auto first = std::ranges::upper_bound(ranges_, samples.begin, {}, &Range::end);
  return {first, std::max(first, std::ranges::lower_bound(ranges_, samples.end, {}, &Range::begin))};
}

std::int64_t Gaps::recorded_in(Range samples) const {
  std::int64_t count = samples.size();
  for (const Range gap : within(samples)) count -= gap.within(samples).size();
  return count;
}

bool Gaps::covers(Range samples) const {
  const auto found = within(samples);
  return !found.empty() && found.front().begin <= samples.begin && found.front().end >= samples.end;
}

std::vector<Range> Gaps::stretches(Range samples, std::int64_t length) const {
  std::vector<Range> found;
  auto next_gap = std::ranges::upper_bound(ranges_, samples.begin, {}, &Range::end);
  std::int64_t begin = next_gap == ranges_.begin() ? 0 : std::prev(next_gap)->end;
  while (begin < std::min(samples.end, length)) {
    const Range stretch{begin, next_gap == ranges_.end() ? length : std::min(length, next_gap->begin)};
    if (!stretch.within(samples).empty()) found.push_back(stretch);
    if (next_gap == ranges_.end()) break;
    begin = next_gap++->end;
  }
  return found;
}

}  // namespace hopscope
