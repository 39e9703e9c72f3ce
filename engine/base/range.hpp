#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HOPSCOPE_HOST_DEVICE __host__ __device__
#else
#define HOPSCOPE_HOST_DEVICE
#endif

namespace hopscope {

/// The whole numbers [begin, end). Where the unit could be mistaken, use one of the named ranges below.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  HOPSCOPE_HOST_DEVICE std::int64_t size() const { return end > begin ? end - begin : 0; }
  HOPSCOPE_HOST_DEVICE bool empty() const { return end <= begin; }
  HOPSCOPE_HOST_DEVICE Range within(Range other) const {
    return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
  }
  bool operator==(const Range&) const = default;
};

/// A range that knows what it counts. It converts to and from a plain Range, but not to one of another unit: going from
/// frames to samples, say, takes a FrameGrid.
template <class Unit>
struct RangeOf : Range {
  RangeOf() = default;
  HOPSCOPE_HOST_DEVICE constexpr RangeOf(std::int64_t begin, std::int64_t end) : Range{begin, end} {}
  HOPSCOPE_HOST_DEVICE constexpr RangeOf(Range plain) : Range(plain) {}
  template <class OtherUnit>
  RangeOf(RangeOf<OtherUnit> other) = delete;

  HOPSCOPE_HOST_DEVICE RangeOf within(RangeOf other) const { return Range::within(other); }
};

using SampleRange = RangeOf<struct SampleUnit>;  ///< Of one channel.
using FrameRange = RangeOf<struct FrameUnit>;    ///< Of an STFT.
using ColumnRange = RangeOf<struct ColumnUnit>;  ///< Each pools some frames.
using PixelRange = RangeOf<struct PixelUnit>;    ///< Across a picture.
using BinRange = RangeOf<struct BinUnit>;        ///< Of a spectrum.

/// For a >= 0 and b > 0.
HOPSCOPE_HOST_DEVICE constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

}  // namespace hopscope
