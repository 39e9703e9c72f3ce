#include "engine/cpu/spectrum_ops.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace hopscope {
namespace {

TEST(SpectrumOps, InterleavingGivesEachLaneItsRowAndStaysWithinTheCount) {
  constexpr std::size_t pitch = 13;
  for (const std::size_t lanes : {1, 4, 8, 16}) {
    for (const std::size_t count : {1, 4, 11}) {
      std::vector<float> rows(lanes * pitch);
      std::iota(rows.begin(), rows.end(), 0.0F);

      std::vector<float> values(rows.size(), -1);
      cpu::interleave(rows.data(), pitch, static_cast<int>(lanes), count, values.data());
      for (std::size_t at = 0; at < values.size(); ++at) {
        const std::size_t index = at / lanes;
        EXPECT_EQ(values[at], index < count ? rows[at % lanes * pitch + index] : -1);
      }
    }
  }
}

TEST(SpectrumOps, DeinterleavingGivesEachLaneItsSlotsInOrder) {
  std::mt19937 random(1);
  for (const std::size_t lanes : {1, 4, 16}) {
    for (const std::size_t count : {1, 4, 11}) {
      std::vector<int> slots(count);
      std::iota(slots.begin(), slots.end(), 0);
      std::ranges::shuffle(slots, random);
      std::vector<float> values(count * lanes);
      std::iota(values.begin(), values.end(), 0.0F);

      std::vector<float> rows(values.size());
      cpu::deinterleave(values.data(), slots, lanes, rows.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        for (std::size_t index = 0; index < count; ++index)
          EXPECT_EQ(rows[lane * count + index], static_cast<float>(slots[index] * lanes + lane));
      }
    }
  }
}

}  // namespace
}  // namespace hopscope
