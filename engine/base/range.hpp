#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HOPSCOPE_HOST_DEVICE __host__ __device__
#else
#define HOPSCOPE_HOST_DEVICE
#endif

namespace hopscope {

/// The samples, frames or columns [begin, end).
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

/// For a >= 0 and b > 0.
HOPSCOPE_HOST_DEVICE constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

}  // namespace hopscope
