// Signals whose answers follow from the mathematics.

#include "engine/measure/sound_figures.hpp"

#include <numbers>

#include "tests/support/backend_test.hpp"
#include "tests/support/gaps.hpp"

namespace hopscope::test {
namespace {

constexpr int rate_hz = 48000;

/// From one frequency straight to another, at a steady amplitude.
void add_sweep(std::vector<float>& samples, const Box& sweep, double amplitude) {
  for (auto n = std::llround(sweep.start_s * rate_hz); n < std::llround(sweep.end_s * rate_hz); ++n) {
    const double t = static_cast<double>(n) / rate_hz - sweep.start_s;
    const double turns = t * (sweep.low_hz + (sweep.high_hz - sweep.low_hz) * t / sweep.duration_s() / 2);
    samples[n] += static_cast<float>(amplitude * std::sin(2 * std::numbers::pi * turns));
  }
}

class Sounds : public BackendTest {
 protected:
  SoundFigures figures(const Box& box, const Analysis& analysis = {}) {
    return measure_sound(*backend, signal_of(samples), analysis, box);
  }
  std::vector<float> samples = std::vector<float>(3L * rate_hz);
};

TEST_P(Sounds, ASweepReadsTheSameInATightBoxAndALooseOne) {
  add_sweep(samples, {1, 1.4, 2000, 6000}, 0.5);
  for (const Analysis& analysis : {Analysis{.size = 512}, Analysis{}, Analysis{.size = 1024, .hop = 3}}) {
    for (const Box& box : {Box{1, 1.4, 1800, 6200}, Box{0.3, 2.9, 0, 24000}}) {
      const SoundFigures result = figures(box, analysis);
      for (std::size_t index = 0; index < SoundFigures::percents.size(); ++index) {
        EXPECT_NEAR(result.energy_s.at(index), 1 + 0.004 * SoundFigures::percents.at(index), 0.0005);
        EXPECT_NEAR(result.energy_hz.at(index), 2000 + 40 * SoundFigures::percents.at(index), 15);
      }
      EXPECT_NEAR(result.start_hz, 2000, 90);
      EXPECT_NEAR(result.end_hz, 6000, 90);
      EXPECT_NEAR(result.rms_db, 10 * std::log10(0.125 * 0.4 / box.duration_s()), 0.03);
      EXPECT_NEAR(result.entropy_bits, std::log2(4000 / result.hz_per_bin), 0.1);
    }
  }
}

TEST_P(Sounds, ACallShorterThanTheWindowKeepsItsLength) {
  add_sweep(samples, {1, 1.01, 9000, 5000}, 0.5);
  for (const Box& box : {Box{1, 1.01, 3000, 12000}, Box{0.8, 1.3, 3000, 12000}}) {
    const SoundFigures result = figures(box);
    EXPECT_NEAR(result.energy_s.back() - result.energy_s.front(), 0.009, 0.0004);
  }
}

TEST_P(Sounds, TheRatioToNoiseIgnoresNeighboursAndTheBoxsLength) {
  samples = noise(3L * rate_hz);
  for (float& sample : samples) sample /= 100;
  add_sweep(samples, {1, 1.2, 3000, 3000}, 0.1);
  add_sweep(samples, {1.5, 1.6, 3000, 3000}, 0.3);
  const double noise_power = 1e-4 / 12 * 2000 / 24000;
  for (const Box& box : {Box{1, 1.2, 2000, 4000}, Box{0.8, 1.4, 2000, 4000}})
    EXPECT_NEAR(figures(box).snr_db, 10 * std::log10(0.005 / noise_power), 0.5);
}

TEST_P(Sounds, DistortionPeaksAndClippingAreCounted) {
  add_sweep(samples, {0, 3, 1000, 1000}, 0.5);
  add_sweep(samples, {0, 3, 2000, 2000}, 0.015);
  add_sweep(samples, {0, 3, 3000, 3000}, 0.02);
  EXPECT_NEAR(figures({1, 2, 900, 1100}).thd_percent, 5, 0.01);
  std::fill_n(&samples[2 * rate_hz - 3], 7, -1.25F);
  EXPECT_EQ(figures({1, 2, 900, 1100}).clipped_samples, 3);
  EXPECT_NEAR(figures({1, 2, 900, 1100}).sample_peak_db, 20 * std::log10(1.25), 1e-4);
}

TEST_P(Sounds, SilenceHasNoFiguresAndAGapNoWeight) {
  EXPECT_TRUE(std::isnan(figures({0, 1, 0, 1000}).energy_hz[2]));
  add_sweep(samples, {0, 3, 1000, 1000}, 1);
  const Signal broken = with_gaps(signal_of(samples), {{10'000, 60'000}});
  EXPECT_NEAR(measure_sound(*backend, broken, {}, {0, 3, 500, 1500}).rms_db, -3.01, 0.02);
}

TEST_P(Sounds, ALongBoxIsPooledWithoutLoss) {
  samples.resize(40L * rate_hz);
  add_sweep(samples, {10, 30, 1000, 9000}, 0.5);
  const SoundFigures result = figures({0, 40, 0, 24000}, {.size = 256});
  EXPECT_NEAR(result.energy_s.front(), 11, 0.002);
  EXPECT_NEAR(result.energy_hz.back(), 8600, 40);
}

INSTANTIATE_TEST_SUITE_P(All, Sounds, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
