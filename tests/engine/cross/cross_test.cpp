#include "engine/cross/alignment.hpp"
#include "engine/cross/cross_kernels.hpp"
#include "engine/cross/shifted.hpp"
#include "engine/picture/hues.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/pairs.hpp"

namespace hopscope::test {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

std::vector<float> white(std::size_t length, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, 0.1F);
  std::vector<float> sound(length);
  for (float& sample : sound) sample = normal(random);
  return sound;
}

std::vector<float> cosine(double hz, double amplitude, double degrees, std::size_t length = 48000) {
  std::vector<float> sound(length);
  for (std::size_t n = 0; n < length; ++n)
    sound[n] = static_cast<float>(amplitude * std::cos(two_pi * (hz * static_cast<double>(n) / 48000 + degrees / 360)));
  return sound;
}

std::vector<float> plus(std::vector<float> a, const std::vector<float>& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

class TwoSignals : public BackendTest {
 protected:
  std::optional<Alignment> align(const SignalPair& pair) {
    return Alignment::of(pair, {0, pair.a.length}, backend, {});
  }

  Picture picture(const Signal& signal, Hue hue, int width, const Analysis& analysis = {.size = 1024}) {
    PictureRequest request = whole(signal, analysis, width, 300);
    request.hue = hue;
    return Renderer().render(backend, request);
  }
};

TEST_P(TwoSignals, AnyDelayIsFoundToATwentiethOfASampleWithItsGainAndPolarity) {
  std::mt19937 random(7);
  for (unsigned round = 0; round < 5; ++round) {
    const double delay = std::uniform_real_distribution(-20'000.0, 20'000.0)(random);
    const double gain = std::uniform_real_distribution(0.1, 3.0)(random) * (round % 2 == 0 ? 1 : -1);
    const auto found = align(pair_of(chirps(120'000, 0, 1, round), chirps(120'000, delay, gain, round))).value();
    EXPECT_NEAR(found.delay_samples, delay, 0.01);
    EXPECT_NEAR(found.gain / gain, 1, 1e-3);
    EXPECT_LT(found.residual_db, -30) << "A lacks the halves of the chirps at its ends.";
  }
}

TEST_P(TwoSignals, WhatIsLeftIsTheNoiseAndNotTheOffsets) {
  const std::vector<float> a = white(100'000, 1);
  std::vector<float> b = white(100'000, 2);
  for (std::size_t n = 0; n < b.size(); ++n) b[n] = 0.1F * b[n] + (n >= 77 ? a[n - 77] : 0) + 0.3F;
  const auto found = align(pair_of(a, b)).value();
  EXPECT_NEAR(found.delay_samples, 77, 0.01);
  EXPECT_NEAR(found.residual_db, 10 * std::log10(0.01 / 1.01), 0.1);

  const std::vector<float> offset(a.size(), 0.4F);
  EXPECT_FALSE(align(pair_of(plus(a, offset), plus(white(100'000, 3), offset))));
  EXPECT_FALSE(align(pair_of(chirps(120'000, 0, 1, 1), chirps(120'000, 0, 1, 2))));
  EXPECT_THROW(align(pair_of(a, std::vector<float>(a.size()))), UsageError);
}

TEST_P(TwoSignals, ASteadyToneGetsTheShortestDelayThatFits) {
  const auto found = align(pair_of(cosine(1000, 0.5, 0), cosine(1000, 0.25, -360 * 3.4 / 48))).value();
  EXPECT_NEAR(found.delay_samples, 3.4, 0.01);
  EXPECT_NEAR(found.gain, 0.5, 1e-3);
}

TEST_P(TwoSignals, TheTransferFunctionIsTheFiltersAndGapsDoNotCount) {
  std::vector<float> a = white(300'000, 1);
  std::vector<float> b = white(300'000, 2);
  for (std::size_t n = 1; n < b.size(); ++n) b[n] = 0.5F * b[n] + a[n] + 0.5F * a[n - 1];
  // Samples in a gap are zeros. These would show if a frame took any.
  std::fill_n(b.begin() + 100'000, 5000, 1000.0F);

  const auto transfer = Transfer::of(pair_of(a, b, {{100'000, 105'000}}), {.size = 128}, {0, 300'000}, backend, {});
  for (int bin = 1; bin < 64; ++bin) {
    const std::complex<double> response = 1.0 + std::polar(0.5, -two_pi * bin / 128);
    EXPECT_NEAR(transfer.bins[bin].gain_db(), 20 * std::log10(std::abs(response)), 0.3) << bin;
    EXPECT_NEAR(transfer.bins[bin].phase_deg(), std::arg(response) / two_pi * 360, 2) << bin;
    EXPECT_NEAR(transfer.bins[bin].coherence(), std::norm(response) / (std::norm(response) + 0.25), 0.025) << bin;
  }
}

TEST_P(TwoSignals, HuesPartTwoSourcesByDirectionAtAnyZoom) {
  const SignalPair pair =
      pair_of(plus(cosine(3000, 0.4, 0), cosine(9000, 0.1, 0)), plus(cosine(3000, 0.1, 40), cosine(9000, 0.2, -120)));
  for (const int width : {7, 900}) {
    const Picture balance = picture(pair.a, Hue::balance, width);
    EXPECT_NEAR(hue_at(balance, 0.5, 3000).value(), -12.04, 0.01);
    EXPECT_NEAR(hue_at(balance, 0.5, 9000).value(), 6.02, 0.01);
    const Picture phases = picture(pair.b, Hue::phase_difference, width);
    EXPECT_NEAR(hue_at(phases, 0.5, 3000).value(), 40, 0.1);
    EXPECT_NEAR(hue_at(phases, 0.5, 9000).value(), -120, 0.1);
  }
}

TEST_P(TwoSignals, CoherenceIsHighOnlyForWhatBothChannelsHoldEvenWhenZoomedIn) {
  const SignalPair pair =
      pair_of(plus(white(48000, 1), cosine(6000, 0.5, 0)), plus(white(48000, 2), cosine(6000, 0.2, 70)));
  const Picture coherence = picture(pair.a, Hue::coherence, 2000);
  EXPECT_GT(hue_at(coherence, 0.5, 6000).value(), 0.98);
  double sum = 0;
  for (int index = 0; index < 100; ++index) sum += hue_at(coherence, 0.5, 10'000 + 100 * index).value();
  EXPECT_LT(sum / 100, 0.15);
}

TEST_P(TwoSignals, PhaseAndFrequencyAreThoseOfTheLoudestSoundInAPixel) {
  // Every frame's middle is a whole number of periods from the start.
  const Signal steady = pair_of(cosine(3000, 0.5, 25), cosine(5012.3, 0.5, 0)).a;
  for (const Analysis& analysis :
       {Analysis{.size = 1024, .hop = 160}, Analysis{.size = 777, .hop = 160, .padded_size = 2000}})
    EXPECT_NEAR(hue_at(picture(steady, Hue::phase, 40, analysis), 0.5, 3000).value(), 25, 2);
  const Signal other = Signal::of(steady.recording, Channel::numbered(2));
  for (const double hz : {4960, 5050})
    EXPECT_NEAR(hue_at(picture(other, Hue::frequency, 40), 0.5, hz).value(), 5012.3, 0.05);

  std::vector<float> sound = cosine(3000, 0.001, 0, 480'000);
  std::ranges::copy(cosine(3000, 0.5, 90, 3200), sound.begin() + 16'000);
  const Picture one_column = picture(pair_of(sound, sound).a, Hue::phase, 1, {.size = 1024, .hop = 160});
  EXPECT_NEAR(hue_at(one_column, 5, 3000).value(), 90, 1);
}

INSTANTIATE_TEST_SUITE_P(Paths, TwoSignals, all_paths, path_name);

TEST(HueJob, ItsAngleIsTheLibrarysAllTheWayRound) {
  for (int step = -1799; step < 1800; ++step) {
    const auto value = std::polar(1e-3F, static_cast<float>(two_pi * step / 3600));
    EXPECT_NEAR(HueJob::turns_of(value.real(), value.imag()), step / 3600.0, 1e-7) << step;
  }
}

TEST(Shifted, ItsGapsMoveAlongAndWhatItLacksIsAGap) {
  const SignalPair pair = pair_of(white(1000, 1), white(1000, 2), {{300, 400}});
  EXPECT_EQ(shifted(pair.a.recording, 50.2, 1, 1200)->gaps()->all(),
            (std::vector<Range>{{0, 50}, {350, 450}, {1050, 1200}}));
}

}  // namespace
}  // namespace hopscope::test
