// Smooth pictures against the continuous spectrum, and tilt.

#include <complex>
#include <numbers>

#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

class Smooth : public BackendTest {
 protected:
  /// One column, from the middle of a second.
  std::vector<float> column_of(const Signal& signal, const Analysis& analysis, const Viewport& view, int height) {
    return render({.signal = signal,
                   .analysis = analysis,
                   .view = view,
                   .width = 1,
                   .height = height,
                   .interpolation = Interpolation::smooth})
        .db;
  }

  void expect_tone(double hz, const Analysis& analysis, double low_hz, double high_hz, int height,
                   Scale scale = Scale::linear) {
    SCOPED_TRACE(describe(analysis, 1, 48000) + " at " + std::to_string(hz) + " Hz, from " + std::to_string(low_hz));
    const Viewport view{{0.5, 0.5001, low_hz, high_hz}, scale};
    const auto column = column_of(signal_of(sine(hz, -6)), analysis, view, height);
    EXPECT_NEAR(max_of(column), -6, 0.2);
    if (analysis.window.type == WindowType::flattop || analysis.method == Method::multitaper) return;  // No one top.
    EXPECT_NEAR(index_of_max(column) + 0.5, height * (1 - view.fraction_of_frequency(hz)), 1);
  }
};

TEST_P(Smooth, AToneBetweenBinsHasItsRowAndLevelWithEveryWindowAndZoom) {
  constexpr double bin_hz = 48000.0 / 1024;
  for (const char* name : EnumNames<WindowType>::names) {
    for (const double offset : {0.0, 0.13, 0.27, 0.38, 0.5}) {
      const double hz = (256 + offset) * bin_hz;
      const Analysis analysis{parse_window(name), 1024};
      for (const int height : {200, 512, 700}) expect_tone(hz, analysis, 0, 24000, height);
      for (const double bins : {40.0, 16.0, 2.5, 1.0})
        expect_tone(hz, analysis, hz - 0.4 * bins * bin_hz, hz + 0.6 * bins * bin_hz, 500);
    }
  }
}

TEST_P(Smooth, SoDoesOneOnEveryScaleSizeAndMethod) {
  std::mt19937 random(3);
  for (int round = 0; round < 40; ++round) {
    const int size = std::array{256, 441, 1103, 1200, 4096}.at(round % 5);
    const double hz = std::uniform_real_distribution(2500.0, 20000.0)(random);
    const Analysis analysis{.size = size,
                            .padded_size = std::array{0, 0, size * 3 / 2, 4 * size}.at(round % 4),
                            .method = std::array{Method::stft, Method::multitaper, Method::adaptive}.at(round % 3)};
    expect_tone(hz, analysis, 0, 24000, 600, static_cast<Scale>(random() % 5));
  }
  for (const double hz : {61.7, 505.0, 2011.0, 9070.0})
    expect_tone(hz, {.size = 512, .method = Method::multires}, 30, 24000, 600, Scale::log);
}

TEST_P(Smooth, NoiseFollowsItsContinuousSpectrumFromEndToEnd) {
  constexpr int size = 32;
  constexpr int height = 2000;
  const auto samples = noise(48000);
  const auto window = make_window({}, size);
  const Viewport view{{(24000 - 0.5) / 48000, (24000 + 0.5) / 48000, 0, 24000}};
  const auto column = column_of(signal_of(samples), {.size = size}, view, height);

  for (int y = 0; y < height; ++y) {
    std::complex<double> sum;
    const double turns = (1 - (y + 0.5) / height) / 2;
    for (int n = 0; n < size; ++n)
      sum += window[n] * samples[24000 - size / 2 + n] * std::polar(1.0, 2 * std::numbers::pi * turns * n);
    ASSERT_NEAR(std::pow(10, column[y] / 20), 4 * std::abs(sum) / size, 0.04 * std::pow(10, max_of(column) / 20)) << y;
  }
}

TEST_P(Smooth, AClickKeepsItsLevelAndRowsPastNyquistStayEmpty) {
  std::vector<float> samples(48000);
  samples[24000] = 1;
  const Viewport view{{(24000 - 0.5) / 48000, (24000 + 0.5) / 48000, 0, 48000}};
  for (const int height : {100, 4000}) {
    const auto column = column_of(signal_of(samples), {.size = 256}, view, height);
    EXPECT_EQ(column[height / 2 - 1], floor_db);
    for (int y = height / 2; y < height; ++y) ASSERT_NEAR(column[y], 20 * std::log10(4.0 / 256), 0.01) << y;
  }
}

TEST_P(Smooth, TiltAddsItsSlopeAboutOneKilohertz) {
  for (const Method method : {Method::stft, Method::reassigned, Method::multires, Method::adaptive}) {
    auto request = whole(signal_of(noise(20000)), {.size = 256, .method = method}, 9, 24);
    const Levels flat = render(request);
    request.tilt_db = 4.5;
    const Levels tilted = render(request);
    for (int y = 0; y < 24; ++y) ASSERT_NEAR(tilted.at(4, y) - flat.at(4, y), 4.5 * std::log2(23.5 - y), 0.001) << y;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Smooth, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
