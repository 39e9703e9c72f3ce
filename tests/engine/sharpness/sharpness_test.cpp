#include "engine/sharpness/sharpness.hpp"

#include <numbers>

#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

/// Adds a sweep from 2 kHz that rises this many Hz a second.
void add_sweep(std::vector<float>& samples, std::int64_t first, int length, double hz_per_s) {
  for (int n = 0; n < length; ++n) {
    const double t = n / 48000.0;
    samples[first + n] += static_cast<float>(0.05 * std::sin(2 * std::numbers::pi * (2000 + hz_per_s * t / 2) * t));
  }
}

std::vector<float> hiss(std::int64_t length) {
  auto samples = noise(length);
  for (float& sample : samples) sample *= 0.01F;
  return samples;
}

/// The slope for which 1.7 x rate / sqrt(slope) is this size.
double slope_for(int size) { return std::pow(1.7 * 48000 / size, 2); }

class Sharpness : public BackendTest {
 protected:
  SharpnessCurve curve_of(const Signal& signal, std::optional<Box> box = {}) {
    return measure_sharpness(*backend, signal, {}, box.value_or(Box{0, signal.duration_s(), 0, 24000}));
  }
};

TEST_P(Sharpness, ASweepGetsTheSizeThatTheoryGivesEvenOverLoudHum) {
  for (const int size : {256, 1024, 4096}) {
    const int length = std::min(96000, static_cast<int>(48000 * 18000 / slope_for(size)));
    std::vector<float> clean(96000);
    for (int first = 0; first + length <= 96000; first += length) add_sweep(clean, first, length, slope_for(size));
    EXPECT_EQ(curve_of(signal_of(clean)).best_size, size);

    auto field = samples_of(signal_of(SynthSpec{{{50, -12}, {150, -20}}, {}, -50, {}, 48000, 2}));
    for (std::size_t n = 0; n < field.size(); ++n) field[n] += clean[n] + 0.2F;
    EXPECT_EQ(curve_of(signal_of(field)).best_size, size);
  }
}

TEST_P(Sharpness, ClicksLoseABitWithEachDoubling) {
  const auto curve = curve_of(signal_of(SynthSpec{{}, {}, {}, 3, 48000, 2}));
  EXPECT_EQ(curve.best_size, 16);
  for (std::size_t index = 1; index < 8; ++index)
    EXPECT_NEAR(curve.points[index - 1].bits - curve.points[index].bits, 1, 0.15);
}

TEST_P(Sharpness, SteadyTonesTakeALongWindowAndNoiseOrSilenceTheDefault) {
  const auto tones = signal_of(SynthSpec{{{3000, -20}, {3025, -20}}, {}, -60, {}, 48000, 2});
  EXPECT_GE(curve_of(tones).best_size, 8192);
  EXPECT_GE(curve_of(tones, Box{0.5, 1.5, 2800, 3200}).best_size, 8192);
  for (const int length : {9000, 100'000}) EXPECT_EQ(curve_of(signal_of(hiss(length))).best_size, 2048);
  EXPECT_EQ(curve_of(signal_of(std::vector<float>(50000))).best_size, 2048);
  EXPECT_EQ(curve_of(signal_of(hiss(40))).best_size, 32);
  EXPECT_TRUE(curve_of(tones, Box{0, 2, 30000, 40000}).points.empty());
}

TEST_P(Sharpness, OnlyTheBoxCounts) {
  auto samples = hiss(144'000);
  add_sweep(samples, 0, 96000, slope_for(2048));
  add_sweep(samples, 110'000, 6000, slope_for(256));
  EXPECT_EQ(curve_of(signal_of(samples), Box{0, 2, 0, 24000}).best_size, 2048);
  EXPECT_EQ(curve_of(signal_of(samples), Box{2.1, 3, 0, 24000}).best_size, 256);
}

TEST_P(Sharpness, OneCallInALongRecordingIsFound) {
  auto samples = hiss(3'000'000);
  add_sweep(samples, 2'345'678, 20000, slope_for(512));
  EXPECT_EQ(curve_of(signal_of(samples)).best_size, 512);
}

INSTANTIATE_TEST_SUITE_P(All, Sharpness, testing::Values("simd", "fused"), path_name);

}  // namespace
}  // namespace hopscope::test
