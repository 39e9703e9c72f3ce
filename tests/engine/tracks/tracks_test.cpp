#include <gmock/gmock.h>

#include <numbers>

#include "engine/tracks/tracker.hpp"
#include "tests/support/gaps.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr std::array<double, 5> resonances_hz{700, 1220, 2600, 3500, 4500};

/// Harmonics that fall by 6 dB an octave, through five resonators.
std::vector<float> vowel(double seconds, const std::function<double(double)>& pitch_at, int rate_hz = 16000) {
  std::vector<double> samples(std::llround(seconds * rate_hz));
  double phase = 0;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const double pitch_hz = pitch_at(static_cast<double>(n) / rate_hz);
    phase += full_turn * pitch_hz / rate_hz;
    for (int number = 1; pitch_hz > 0 && number * pitch_hz < 5400; ++number)
      samples[n] += std::sin(number * phase) / number / 100;
  }
  for (const double hz : resonances_hz) {
    const double radius = std::exp(-full_turn * 45 / rate_hz);
    const double b = 2 * radius * std::cos(full_turn * hz / rate_hz);
    for (std::size_t n = 2; n < samples.size(); ++n)
      samples[n] = (1 - b + radius * radius) * samples[n] + b * samples[n - 1] - radius * radius * samples[n - 2];
  }
  return {samples.begin(), samples.end()};
}

Tracker tracker_of(const Signal& signal, TrackKind kind, const TrackSettings& settings = {}) {
  return Tracker(TrackRequest::of(signal, kind, settings, {.size = 512}));
}
double value_at(Tracker& tracker, double seconds, int column = 0) {
  return tracker.stats(seconds, seconds, {}).at(column).mean;
}

TEST(Tracks, PitchFollowsAVoiceThroughNoiseAndStopsWithIt) {
  const auto pitch_at = [](double seconds) { return seconds < 2 ? 90 * std::exp2(seconds) : 0; };
  std::vector<float> samples = vowel(3, pitch_at);
  const std::vector<float> hiss = noise(std::ssize(samples));
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] += hiss[n] / 50;
  Tracker tracker = tracker_of(signal_of(samples, 16000), TrackKind::pitch);
  for (int frame = 5; frame < 195; ++frame)
    EXPECT_NEAR(value_at(tracker, frame / 100.0) / pitch_at(frame / 100.0), 1, 0.01) << frame;
  EXPECT_TRUE(std::isnan(tracker.stats(2.1, 3, {}).front().mean));
}

TEST(Tracks, PitchTakesAnyRange) {
  for (const auto& [hz, rate_hz, low_hz, high_hz] : {std::tuple{12.3, 500, 5.0, 40.0},
                                                     {441.7, 44100, 75, 600},
                                                     {45'678, 250'000, 20'000, 120'000},
                                                     {105'000, 250'000, 30'000, 120'000}}) {
    Tracker tracker = tracker_of(signal_of(sine(hz, -20, 2, rate_hz)), TrackKind::pitch,
                                 {.pitch_low_hz = low_hz, .pitch_high_hz = high_hz});
    EXPECT_NEAR(tracker.stats(0.5, 1.5, {}).front().median / hz, 1, 0.002) << hz;
  }
  EXPECT_THROW(tracker_of(signal_of(sine(100, 0, 1, 1000)), TrackKind::pitch, {.pitch_low_hz = 550}), UsageError);
}

TEST(Tracks, NeitherTheViewNorADistantBangChangesThem) {
  std::vector<float> samples(70L * 16000);
  const std::vector<float> voice = vowel(3, [](double seconds) { return 120 + 20 * std::sin(9 * seconds); });
  std::ranges::transform(voice, &samples[60L * 16000],
                         [](float sample) { return sample / 30; });  // Over two blocks' border.
  const Signal calm = signal_of(samples, 16000);
  std::fill_n(&samples[1000], 200, 1.0F);

  for (const TrackKind kind : {TrackKind::pitch, TrackKind::formants, TrackKind::intensity, TrackKind::peak}) {
    Tracker whole = tracker_of(signal_of(samples, 16000), kind);
    whole.plot({0, 70}, 500, {});
    for (const double seconds : {60.5, 61.43, 61.44, 62.9}) {
      Tracker fresh = tracker_of(calm, kind);
      EXPECT_EQ(value_at(fresh, seconds), value_at(whole, seconds)) << name_of(kind) << seconds;
    }
  }
}

TEST(Tracks, FormantsLieAtTheResonances) {
  for (const int rate_hz : {11000, 44100}) {
    Tracker tracker = tracker_of(signal_of(vowel(
                                               1, [](double seconds) { return 90 + 30 * seconds; }, rate_hz),
                                           rate_hz),
                                 TrackKind::formants);
    const auto stats = tracker.stats(0.1, 0.9, {});
    for (int index = 0; index < 3; ++index) EXPECT_NEAR(stats[index].median, resonances_hz.at(index), 25) << rate_hz;
  }
}

TEST(Tracks, IntensityAndPeakReadATonesLevelAndSkipGaps) {
  std::vector<float> samples = samples_of(signal_of(sine(1234.5, -12, 2)));
  for (float& sample : samples) sample += 0.01F;
  const Signal signal = with_gaps(signal_of(samples), {{48000, 60000}});
  Tracker intensity = tracker_of(signal, TrackKind::intensity);
  EXPECT_NEAR(intensity.stats(0, 2, {}).front().lowest, -15.01, 0.01);
  EXPECT_TRUE(std::isnan(value_at(intensity, 1.1)));
  Tracker peak = tracker_of(signal, TrackKind::peak);
  std::vector<float> hz_and_db;
  peak.visit({50, 51}, [&](const TrackBlock& block) { hz_and_db.assign(block.at(50), block.at(50) + 2); }, {});
  EXPECT_THAT(hz_and_db, testing::ElementsAre(testing::FloatNear(1234.5, 0.3), testing::FloatNear(-12, 0.03)));
  EXPECT_NEAR(peak.stats(0, 2, {}).front().highest, 1234.5, 0.3);
}

}  // namespace
}  // namespace hopscope::test
