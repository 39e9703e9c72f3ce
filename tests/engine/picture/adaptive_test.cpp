#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

/// Tones of 3000 and 3025 Hz at -20 dBFS for a second, and two clicks 4 ms apart from this sample on, over noise.
Signal tones_then_clicks(int click = 96000, float noise_gain = 1e-3F) {
  auto samples = samples_of(signal_of(SynthSpec{{{3000, -20}, {3025, -20}}, {}, {}, {}, 48000, 1}));
  samples.resize(120'000);
  const auto hiss = noise(std::ssize(samples));
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] += noise_gain * hiss[n];
  samples[click] += 0.5F;
  samples[click + 192] += 0.5F;
  return signal_of(samples);
}

/// Pixels of 1 ms by 5 Hz.
PictureRequest band_of(const Signal& signal, Method method) {
  return {signal, {.method = method}, {{0, 2.5, 2752.5, 3252.5}}, 2500, 100};
}

class Adaptive : public BackendTest {
 protected:
  /// How far the picture falls between the tones, and between the clicks.
  std::pair<float, float> dips_db(const PictureRequest& request, int click = 96000) {
    const Levels levels = render(request);
    float tones_db = -floor_db;
    for (int x = 300; x < 700; ++x) {  // Over all phases of their beat.
      const auto column = levels.column(x);
      tones_db = std::min(tones_db, std::min(column[45], column[50]) - std::min(column[47], column[48]));
    }
    const auto row = levels.row(50);
    const int x = click / 48;
    return {tones_db, std::min(row[x], row[x + 4]) - row[x + 2]};
  }
};

TEST_P(Adaptive, SeparatesCloseTonesAndCloseClicksWhereNoOtherMethodDoes) {
  for (const int click : {96000, 96700, 97300}) {
    for (const float noise_gain : {0.0F, 1e-2F}) {
      const auto [tones_db, clicks_db] =
          dips_db(band_of(tones_then_clicks(click, noise_gain), Method::adaptive), click);
      EXPECT_GT(tones_db, 6) << noise_gain;
      EXPECT_GT(clicks_db, 6) << click << ' ' << noise_gain;
    }
  }
  for (const Method method : {Method::stft, Method::multires}) {
    const auto [tones_db, clicks_db] = dips_db(band_of(tones_then_clicks(), method));
    EXPECT_LT(std::min(tones_db, clicks_db), 6);
  }
}

TEST_P(Adaptive, AToneKeepsItsLevelAsTheSizeChangesAroundIt) {
  // The sweep takes short windows along, past a tone that would have long ones.
  const auto signal = signal_of(SynthSpec{{{3000, -20}}, SynthSpec::Chirp{3800, 23000, -10}, {}, {}, 48000, 1.2});
  auto request = whole(signal, {.method = Method::adaptive}, 600, 300);
  request.view.low_hz = 2700;
  request.view.high_hz = 3300;
  request.interpolation = Interpolation::smooth;
  const Levels levels = render(request);
  for (int x = 90; x < 510; ++x) ASSERT_NEAR(max_of(levels.column(x)), -20, 0.2) << x;
}

TEST_P(Adaptive, NoiseIsAsEvenAsInTheStftAndSilenceStaysSilent) {
  auto samples = noise(200'000);
  samples.resize(300'000);
  const auto signal = signal_of(samples);
  const Levels adaptive = render(whole(signal, {.method = Method::adaptive}, 1500, 1025));
  const Levels plain = render(whole(signal, {}, 1500, 1025));
  constexpr int block_px = 20;
  for (int left = 20; left < 960; left += block_px) {
    for (int top = 0; top < 1020; top += block_px) {
      double excess_db = 0;
      for (int y = top; y < top + block_px; ++y) {
        for (int x = left; x < left + block_px; ++x) excess_db += adaptive.at(x, y) - plain.at(x, y);
      }
      ASSERT_NEAR(excess_db / block_px / block_px, 0, 1) << left << ' ' << top;
    }
  }
  EXPECT_EQ(max_of(adaptive.column(1400)), floor_db);
}

TEST_P(Adaptive, APanChangesNoPixelAndAnalysesOnlyWhatIsNew) {
  PictureRequest request{tones_then_clicks(), {.method = Method::adaptive}, {{0.5, 2.1, 2000, 4000}}, 400, 200};
  Renderer renderer;
  const Picture first = renderer.render(backend, request);
  request.view.start_s += 0.04;
  request.view.end_s += 0.04;
  const Picture panned = renderer.render(backend, request);
  EXPECT_LT(panned.times.frames, first.times.frames / 10);

  const Levels before(first);
  const Levels after(panned);
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 390; ++x) ASSERT_NEAR(after.at(x, y), before.at(x + 10, y), 0.01) << x << ' ' << y;
  }
}

TEST_P(Adaptive, AgreesWithFftwAtAnySizeLengthAndView) {
  const auto fftw = make_cpu_backend(CpuKernel::fftw);
  for (const int length : {1, 700, 30'000}) {
    for (const int size : {8, 100, 441, 1024}) {
      auto samples = noise(length);
      samples[length / 2] = 30;
      PictureRequest request{signal_of(samples),
                             {.size = size, .method = Method::adaptive},
                             {{-0.01, length / 40000.0, 0, 30000}, Scale::mel},
                             150,
                             90};
      request.interpolation = Interpolation::smooth;
      EXPECT_LT(amplitude_error(render(request), Levels(Renderer().render(fftw, request))), 1e-3)
          << length << ' ' << size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Adaptive, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
