#include "engine/cpu/vector_ops.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace hopscope {
namespace {

TEST(VectorOps, ALonePeakIsFoundAtEveryPlaceAndOnlyWithinTheRange) {
  constexpr int count = 55;  // Some whole vectors and a remainder, at any width.
  for (int place = 1; place < count - 1; ++place) {
    std::vector<float> values(count);
    values[place] = 0.5F;
    EXPECT_EQ(cpu::first_peak(values.data(), 1, count - 1, 0.5F), place);
    EXPECT_EQ(cpu::first_peak(values.data(), 1, count - 1, 0.6F), count - 1);
    EXPECT_EQ(cpu::first_peak(values.data(), place + 1, count - 1, 0.5F), count - 1);
    EXPECT_EQ(cpu::first_peak(values.data(), 1, place, 0.5F), place);
  }
}

TEST(VectorOps, APlateauIsOnePeakAtItsStartAndASlopeIsNone) {
  std::vector<float> values(40);
  std::iota(values.begin(), values.end(), 0.0F);
  EXPECT_EQ(cpu::first_peak(values.data(), 1, 39, 0), 39);

  std::fill(values.begin() + 10, values.end(), 10.0F);
  EXPECT_EQ(cpu::first_peak(values.data(), 1, 39, 0), 10);
  EXPECT_EQ(cpu::first_peak(values.data(), 11, 39, 0), 39);
}

}  // namespace
}  // namespace hopscope
