#include <gtest/gtest.h>

#include <numbers>

#include "engine/base/errors.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

TEST(Synth, ABurstIsASineBetweenItsFades) {
  const auto samples = samples_of(
      signal_of(SynthSpec{.duration_s = 1, .bursts = {{.hz = 1000, .start_s = 0.25, .length_s = 0.5, .dbfs = -20}}}));
  for (int n = 0; n < 48000; ++n) {
    const double expected = 0.1 * std::sin(turn * 1000 * (n - 12000) / 48000);
    if (n <= 12000 || n >= 36000) {
      ASSERT_EQ(samples[n], 0) << n;
    } else if (n >= 12240 && n <= 35760) {
      ASSERT_NEAR(samples[n], expected, 1e-6) << n;
    } else {
      ASSERT_LE(std::abs(samples[n]), std::abs(expected) + 1e-6) << n;
    }
  }
}

TEST(Synth, AWarblesPhaseIsTheIntegralOfItsFrequency) {
  const auto samples = samples_of(signal_of(
      SynthSpec{.duration_s = 0.5, .warble = SynthSpec::Warble{.hz = 4000, .deviation_hz = 900, .per_second = 7}}));
  double turns = 0;
  for (int n = 0; n < 24000; ++n) {
    ASSERT_NEAR(samples[n], std::sin(turn * turns), 1e-4) << n;
    turns += (4000 + 900 * std::sin(turn * 7 * (n + 0.5) / 48000)) / 48000;
  }
  EXPECT_THROW(synthesise({.warble = SynthSpec::Warble{.hz = 23500, .deviation_hz = 900, .per_second = 7}}),
               UsageError);
}

TEST(Synth, ClicksComeInPairs) {
  const auto samples = samples_of(signal_of(SynthSpec{.clicks_per_second = 2, .duration_s = 1, .click_gap_s = 0.04}));
  std::vector<int> clicks;
  for (int n = 0; n < 48000; ++n) {
    if (samples[n] != 0) clicks.push_back(n);
  }
  EXPECT_EQ(clicks, (std::vector{12000, 13920, 36000, 37920}));
  EXPECT_THROW(synthesise({.sines = {{}}, .click_gap_s = 0.04}), UsageError);
}

}  // namespace
}  // namespace hopscope::test
