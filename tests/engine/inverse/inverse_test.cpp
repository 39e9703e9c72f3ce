#include <numbers>
#include <random>

#include "engine/inverse/resynthesis.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

double error_db(const std::vector<float>& got, const std::vector<float>& wanted, Range within) {
  double error = 0;
  double power = 0;
  for (auto n = within.begin; n < within.end; ++n) {
    error += std::pow(double{got.at(n)} - wanted.at(n), 2);
    power += std::pow(wanted.at(n), 2);
  }
  return 10 * std::log10(error / power + 1e-30);
}

class WayBack : public BackendTest {
 protected:
  std::vector<float> through(const Signal& signal, const Analysis& analysis, const Mask& mask = {}) {
    std::vector<float> out;
    resynthesise(Inverse(analysis, mask, signal.frequencies()), {signal}, {0, signal.length},
                 [&](std::span<const float> more) { out.insert(out.end(), more.begin(), more.end()); }, backend, {});
    return out;
  }
};

TEST_P(WayBack, AnyFramesThatMissNoSampleGiveTheSoundBackToItsEnds) {
  std::mt19937 random(30);
  const Signal signal = signal_of(SynthSpec{.noise_dbfs = -20, .duration_s = 0.4});
  int tried = 0;
  for (int round = 0; round < 60; ++round) {
    const int size = std::uniform_int_distribution(8, 1500)(random);
    const Analysis analysis{.window = Window::of(static_cast<WindowType>(round % EnumNames<WindowType>::names.size())),
                            .size = size,
                            .hop = std::uniform_int_distribution(size / 8, size)(random),
                            .padded_size = round % 3 == 0 ? size + round + 1 : 0,
                            .centered = round % 4 != 0};
    if (DualWindow::of(analysis).missed_phrase(analysis)) continue;
    ++tried;
    EXPECT_LT(error_db(through(signal, analysis), samples_of(signal), {0, signal.length}), -110)
        << describe(analysis, analysis.hop, 48000);
  }
  EXPECT_GT(tried, 50);
}

TEST_P(WayBack, PartsAndBatchesJoinWithoutASeam) {
  const Signal signal = signal_of(SynthSpec{.noise_dbfs = -20, .duration_s = 50});
  const auto back = through(signal, {.size = 512, .hop = 100});
  const auto sound = samples_of(signal);
  ASSERT_EQ(back.size(), sound.size());
  for (std::size_t n = 0; n < sound.size(); ++n) ASSERT_NEAR(back[n], sound[n], 1e-6) << n;
}

TEST_P(WayBack, ABoxTakesOutOrKeepsOnlyItsOwnSound) {
  const SynthSpec::Sine hum{200, -10};
  const SynthSpec::Sine tone{5000, -20};
  const Signal both = signal_of(SynthSpec{.sines = {hum, tone}, .duration_s = 3});
  const auto only_tone = samples_of(signal_of(SynthSpec{.sines = {tone}, .duration_s = 3}));
  const Analysis analysis{.window = Window::of(WindowType::blackman_harris)};

  const auto without = through(both, analysis, {.removed = {{1, 2, 0, 600}}});
  EXPECT_LT(error_db(without, only_tone, {52'000, 92'000}), -75);
  EXPECT_LT(error_db(without, samples_of(both), {0, 44'000}), -110);
  EXPECT_LT(error_db(without, samples_of(both), {100'000, 144'000}), -110);

  const auto kept = through(both, analysis, {.kept = {{0, 3, 4000, 6000}}, .removed = {{2, 3, 0, 24000}}});
  EXPECT_LT(error_db(kept, only_tone, {4000, 92'000}), -75);
  EXPECT_EQ(max_of({kept.begin() + 100'000, kept.end() - 4000}), 0);
}

TEST_P(WayBack, SamplesThatNoFrameHoldsComeBackAsSilence) {
  const Signal signal = signal_of(SynthSpec{.noise_dbfs = -20, .duration_s = 0.1});
  const Analysis analysis{.window = {WindowType::rectangular}, .size = 100, .hop = 400, .centered = false};
  EXPECT_EQ(DualWindow::of(analysis).missed_share, 0.75);
  const auto back = through(signal, analysis);
  const auto sound = samples_of(signal);
  for (std::size_t n = 0; n < sound.size(); ++n) ASSERT_NEAR(back[n], n % 400 < 100 ? sound[n] : 0, 1e-6) << n;
}

INSTANTIATE_TEST_SUITE_P(Paths, WayBack, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
