#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/base/range.hpp"

namespace hopscope {

/// Where nothing was recorded, in samples. It never changes, so threads share it freely.
/// A gap without length is a seam: sound on both sides of it that does not belong together.
class Gaps {
 public:
  Gaps() = default;
  /// In any order. Those that touch become one.
  explicit Gaps(std::vector<Range> ranges);

  const std::vector<Range>& all() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  /// In all of them together.
  std::int64_t samples() const;
  /// Those that take a sample from the range, or part it.
  std::span<const Range> within(Range samples) const;
  /// How many of these samples lie in no gap.
  std::int64_t recorded_in(Range samples) const;
  /// Whether none of these samples was recorded.
  bool covers(Range samples) const;
  /// The whole unbroken stretches, of a recording this long, that hold any of these samples.
  std::vector<Range> stretches(Range samples, std::int64_t length) const;

 private:
  std::vector<Range> ranges_;
};

using SharedGaps = std::shared_ptr<const Gaps>;

}  // namespace hopscope
