// Automatic ranges, of levels and of differences.

#include <numbers>
#include <numeric>

#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

/// Three seconds of noise, with a tone of 5 kHz at -42 dBFS in the middle one.
std::vector<float> faint_song() {
  auto samples = noise(144'000);
  for (float& sample : samples) sample *= 1e-3F;
  for (int n = 0; n < 48000; ++n)
    samples[48000 + n] += static_cast<float>(0.008 * std::sin(std::numbers::pi * n / 48000) *
                                             std::sin(2 * std::numbers::pi * n * 5000 / 48000));
  return samples;
}

/// A mean over `width` samples, `passes` times over, which leaves the low frequencies.
std::vector<float> low_passed(std::vector<float> samples, int width, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    for (auto n = std::ssize(samples) - 1; n >= 0; --n) {
      const auto first = samples.begin() + std::max<std::ptrdiff_t>(0, n + 1 - width);
      samples[n] = static_cast<float>(std::accumulate(first, samples.begin() + n + 1, 0.0) / width);
    }
  }
  return samples;
}

class Contrast : public BackendTest {
 protected:
  DbRange range_of(const Signal& signal) {
    return Renderer().render(backend, whole(signal, {.size = 1024}, 560, 513)).contrast.value();
  }
};

TEST_P(Contrast, RunsFromTheNoiseToTheSongWhateverLiesBelowIt) {
  // The noise's RMS is -70.8 dBFS. A bin has 6 / 1024 of its power, on average -93.1 dB, and the median is 1.6 dB
  // lower.
  const DbRange range = range_of(signal_of(faint_song()));
  EXPECT_NEAR(range.low, -97.5, 2.5);
  EXPECT_EQ(range.high, -40);

  auto with_offset = faint_song();
  for (float& sample : with_offset) sample += 0.3F;
  EXPECT_EQ(range_of(signal_of(with_offset)), range);

  auto with_wind = faint_song();
  const auto wind = low_passed(noise(144'000, 2), 200, 3);
  for (std::size_t n = 0; n < wind.size(); ++n) with_wind[n] += 8 * wind[n];
  EXPECT_EQ(range_of(signal_of(with_wind)), range);
}

TEST_P(Contrast, AnEmptyBandAndDigitalSilenceDoNotSetTheBottom) {
  auto samples = low_passed(noise(144'000), 2, 40);
  const auto loud = samples_of(signal_of(sine(1500, -20, 3)));
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] = 0.02F * samples[n] + loud[n];
  // The noise is at -67 dB in the pass band, and below -150 in half of the rows.
  EXPECT_GE(range_of(signal_of(samples)).low, -95);

  auto song = faint_song();
  song.resize(3 * song.size());
  EXPECT_GE(range_of(signal_of(song)).low, -100);
}

TEST_P(Contrast, ASteadyToneSetsTheTopHoweverLowAndSilenceHasNoRange) {
  for (const double hz : {60, 440, 10000}) EXPECT_EQ(range_of(signal_of(sine(hz, -12, 2))), (DbRange{-100, -10})) << hz;
  EXPECT_FALSE(Renderer().render(backend, whole(signal_of(std::vector<float>(9000)), {}, 50, 50)).contrast);
}

TEST_P(Contrast, ADifferenceIsTheFiltersGainInARangeThatShowsIt) {
  const auto original = noise(60000);
  auto filtered = original;
  for (std::size_t n = 1; n < original.size(); ++n) filtered[n] += 0.2F * original[n - 1];

  for (const Method method : {Method::stft, Method::multitaper, Method::adaptive}) {
    auto request = whole(signal_of(filtered), {.size = 512, .method = method, .pool = Pool::mean}, 5, 64);
    request.minus = Subtrahend{signal_of(original), request.analysis};
    const Picture picture = Renderer().render(backend, request);
    const Levels levels(picture);
    for (int y = 0; y < 64; ++y) {
      const double gain_db = 10 * std::log10(1.04 + 0.4 * std::cos(std::numbers::pi * (1 - (y + 0.5) / 64)));
      ASSERT_NEAR(levels.at(2, y), gain_db, 0.1) << y;
    }
    EXPECT_EQ(picture.contrast, (DbRange{-3, 3}));
  }

  for (float& sample : filtered) sample *= 3;
  auto request = whole(signal_of(filtered), {}, 50, 64);
  request.minus = Subtrahend{signal_of(original), {}};
  EXPECT_EQ(Renderer().render(backend, request).contrast, (DbRange{-12, 12}));
}

INSTANTIATE_TEST_SUITE_P(All, Contrast, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
