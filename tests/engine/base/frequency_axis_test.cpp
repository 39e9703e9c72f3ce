#include "engine/base/frequency_axis.hpp"

#include <gtest/gtest.h>

#include <type_traits>

namespace hopscope::test {
namespace {

// A range cannot change its unit unnoticed.
static_assert(!std::is_convertible_v<FrameRange, SampleRange> && !std::is_convertible_v<PixelRange, ColumnRange>);

TEST(FrequencyAxis, RealSamplesHaveTheBinsOfNumPysRfftfreq) {
  const auto axis = FrequencyAxis::of_real(1000);
  EXPECT_EQ(axis.all_bins(10), (Range{0, 6}));
  EXPECT_EQ(axis.all_bins(9), (Range{0, 5}));
  EXPECT_EQ(axis.hz_of_bin(5, 10), 500);
  EXPECT_EQ(axis.bin_at(250, 10), 2.5);
  EXPECT_EQ(axis.bins_between(100, 300, 10), (Range{1, 4}));
  EXPECT_EQ(axis.bins_between(450, 9000, 10), (Range{5, 6}));
  EXPECT_TRUE(axis.bins_between(260, 290, 10).empty());
  EXPECT_EQ(axis.bins_for(260, 290, 10), (Range{3, 4}));
}

TEST(FrequencyAxis, BinsCountFromItsLowestFrequency) {
  const FrequencyAxis axis = FrequencyAxis::of_complex(1000, 1e10);
  EXPECT_EQ(axis.all_bins(10), (Range{0, 10}));
  EXPECT_EQ(axis.hz_of_bin(5.25, 10), 1e10 + 25);
  EXPECT_EQ(axis.bins_between(1e10 - 100, 1e10, 10), (Range{4, 6}));
  EXPECT_EQ(axis.clamp(0), 1e10 - 500);
  EXPECT_FALSE(axis.lies_within(1e10 - 499, 2e10));
}

}  // namespace
}  // namespace hopscope::test
