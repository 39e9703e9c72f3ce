#include "engine/listen/audition.hpp"
#include "engine/listen/live_history.hpp"
#include "engine/measure/probe.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

Excerpt all_of(const SynthSpec& spec, std::optional<Band> band = {}) {
  const auto signal = signal_of(spec);
  return {{signal}, {0, signal.length}, band};
}

Probe middle_of(const std::vector<float>& samples) {
  return Probe::at_time(signal_of(samples), {{WindowType::blackman_harris}, 8192},
                        static_cast<double>(samples.size()) / 96000);
}

TEST(Audition, ABandKeepsItsToneLosesTheOtherAndHasNoClicks) {
  Excerpt excerpt = all_of({{{500, -6}, {3000, -6}}, {}, {}, {}, 44100, 2}, Band{2900, 3100});
  excerpt.samples = {11111, 55211};
  const auto heard = Audition(excerpt, {}, 48000).next(1'000'000);
  EXPECT_NEAR(static_cast<double>(heard.size()), 48000, 1);
  EXPECT_NEAR(middle_of(heard).peak_near(2000, 4000)->dbfs, -6, 0.01);
  EXPECT_LT(middle_of(heard).level_at(500), -86);
  const auto looped = Audition(excerpt, {.loop = true}, 48000).next(150'000);
  ASSERT_EQ(looped.size(), 150'000);
  for (std::size_t n = 1; n < looped.size(); ++n)
    ASSERT_LT(std::abs(looped[n] - looped[n - 1]), 0.2) << n;  // The tone's own slope.
  EXPECT_LT(std::max(std::abs(heard.front()), std::abs(heard.back())), 1e-3);
}

TEST(Audition, SpeedAndHeterodyneMoveThePitch) {
  for (const auto& [hz, listening, heard_hz] : {std::tuple{105000.0, Listening{1.0 / 32}, 3281.25},
                                                {1000.0, Listening{4}, 4000.0},
                                                {121000.0, Listening{1, 119000}, 2000.0}}) {
    const auto probe = middle_of(Audition(all_of(sine(hz, -6, 3, 250000)), listening, 48000).next(30000));
    EXPECT_NEAR(probe.peak_near(0, 24000)->hz, heard_hz, 0.01);
    EXPECT_NEAR(probe.peak_near(0, 24000)->dbfs, -6, 0.02);
    EXPECT_LT(probe.level_at(10000), -80) << "Where a sum frequency would alias to.";
  }
}

TEST(Audition, NormalisingIgnoresAnOffsetAndGivesWayToALaterLouderSound) {
  auto samples = samples_of(signal_of(sine(1000, -40, 30, 8000)));
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] = 0.2F + samples[n] * (n < 200'000 ? 1.0F : 30.0F);
  const auto heard =
      Audition({{signal_of(samples, 8000)}, {0, std::ssize(samples)}}, {.normalise = true}, 8000).next(samples.size());
  EXPECT_NEAR(*std::max_element(heard.begin(), heard.begin() + 8000), 0.7, 0.01);
  EXPECT_NEAR(max_of(heard), 0.7, 0.05);
}

TEST(Audition, SpeedsAreTypedAsNumbersOrFractions) {
  for (const char* text : {"1/10", "0.1", "1/10 ×", " .1x"}) EXPECT_EQ(parse_speed(text), 0.1) << text;
  for (const char* text : {"", "0", "1/0", "9", "1/101", "1/2/3", "-1/-2", "fast"})
    EXPECT_FALSE(parse_speed(text)) << text;
}

TEST(LiveHistory, KeepsOnlyTheLatestSamples) {
  const auto history = std::make_shared<LiveHistory>(8000, 1, 1000);
  auto samples = noise(2500);
  for (std::size_t at = 0; at < samples.size(); at += 625) history->append(std::span(samples).subspan(at, 625));
  EXPECT_EQ(history->oldest(), 1500);
  EXPECT_EQ(samples_of(Signal::of(history))[1499], 0);
  EXPECT_EQ(samples_of(Signal::of(finished_recording(history))), std::vector(samples.begin() + 1500, samples.end()));
}

TEST(DropDetector, ReportsLostSamplesButNotLateOnes) {
  for (const double lost_s : {0.0, 0.3}) {
    DropDetector detector;
    double reported_s = 0;
    for (int tick = 1; tick < 1000; ++tick) {
      const double clock_s = tick / 100.0;
      const double late_s = tick > 300 && tick < 360 ? clock_s - 3 : tick % 3 * 0.01;
      reported_s += detector.observe(clock_s, clock_s * 0.9999 - late_s - (tick > 600 ? lost_s : 0));
    }
    EXPECT_NEAR(reported_s, lost_s, 0.01);
  }
}

}  // namespace
}  // namespace hopscope::test
