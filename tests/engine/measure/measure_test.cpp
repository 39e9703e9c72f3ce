#include <gmock/gmock.h>

#include "engine/base/errors.hpp"
#include "engine/measure/measurement.hpp"
#include "engine/measure/spectrum.hpp"
#include "engine/measure/window_figures.hpp"
#include "engine/waveform/envelope.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

TEST(SpectrumTops, TheHighestIsNamedHoweverBroadItIs) {
  const hopscope::Spectrum spectrum{.levels_db = {-21, -20.5, -20, -20.5, -21, -80, -50, -80, -80}, .step_hz = 100};
  const auto tops = spectrum.tops(0, 800);
  ASSERT_EQ(tops.size(), 2);
  EXPECT_EQ(tops[0].hz, 200);
  EXPECT_EQ(tops[1].hz, 600);
}

TEST(WindowFigures, MatchThePublishedValues) {
  // Harris (1978), with Hann's side lobe as Nuttall (1981) corrected it.
  for (const auto& [name, lobe, side_db, bandwidth, scalloping_db] : {std::tuple{"rectangular", 2, -13.3, 1.00, 3.92},
                                                                      {"hann", 4, -31.5, 1.50, 1.42},
                                                                      {"hamming", 4, -42.7, 1.36, 1.75},
                                                                      {"blackman", 6, -58.1, 1.73, 1.10},
                                                                      {"blackman-harris", 8, -92.0, 2.00, 0.83}}) {
    const auto figures = inspect_window(parse_window(name), 2048, 512);
    EXPECT_NEAR(figures.main_lobe_bins, lobe, 0.04) << name;
    EXPECT_NEAR(*figures.side_lobe_db, side_db, 0.06) << name;
    EXPECT_NEAR(figures.noise_bandwidth_bins, bandwidth, 0.005) << name;
    EXPECT_NEAR(figures.scalloping_db, scalloping_db, 0.006) << name;
  }
}

TEST(WindowFigures, SayWhatTheHopMisses) {
  for (const CurvePoint point : inspect_window({}, 1024, 256).overlap) EXPECT_NEAR(point.y, 2, 1e-12);
  EXPECT_THAT(inspect_window({}, 1024, 256).coverage(), testing::HasSubstr("at most 1.4 dB"));
  EXPECT_THAT(
      inspect_window({}, 1024, 512).coverage(),
      testing::HasSubstr("flat, so all samples count alike. In its nearest frame, a click reads at most 6.0 dB"));
  EXPECT_THAT(inspect_window({WindowType::blackman}, 1024, 512).coverage(),
              testing::HasSubstr("under-weighted: a click between two frames reads up to 9.4 dB"));
  EXPECT_THAT(inspect_window({WindowType::rectangular}, 1024, 4096).coverage(),
              testing::HasSubstr("75 % of the samples unseen"));
}

TEST(Probe, AToneBetweenBinsReadsTrueWithEveryWindow) {
  for (const double hz : {1000.37, 61.3, 23911.1}) {
    const auto signal = signal_of(sine(hz, -6.02));
    for (const char* name : EnumNames<WindowType>::names) {
      for (const double seconds : {0.5, 0.0}) {
        const auto peak = Probe::at_time(signal, {parse_window(name)}, seconds).peak_near(hz - 40, hz + 40);
        EXPECT_NEAR(peak->hz, hz, 0.01) << name << seconds;
        EXPECT_NEAR(peak->dbfs, -6.02, 0.01) << name << seconds;
      }
    }
  }
  EXPECT_FALSE(Probe::at_time(signal_of(std::vector<float>(9000)), {}, 0.1).peak_near(0, 1000));
}

class Measuring : public BackendTest {};

TEST_P(Measuring, ABoxSeesOnlyWhatIsInsideIt) {
  auto samples = samples_of(signal_of(SynthSpec{{{1000.37, -12}, {3000, -18}, {9000, -3}}, {}, {}, {}, 48000, 9}));
  for (int n = 0; n < 48000; ++n) samples[n] *= 10;
  for (const Unit unit : {Unit::dbfs, Unit::psd}) {
    const auto result = measure(*backend, signal_of(samples), {.hop = 256, .unit = unit}, {1, 99, 500, 5000});
    const double low = std::pow(10, -1.2);
    const double high = std::pow(10, -1.8);
    EXPECT_EQ(result.box, (Box{1, 9, 500, 5000}));
    EXPECT_NEAR(result.peak.hz, 1000.37, 0.01);
    EXPECT_NEAR(result.peak.dbfs, -12, 0.01);
    EXPECT_NEAR(result.band_dbfs, 10 * std::log10(low + high), 0.01);
    EXPECT_NEAR(result.centroid_hz, (1000.37 * low + 3000 * high) / (low + high), 0.1);
  }
  EXPECT_THROW(measure(*backend, signal_of(samples), {}, {10, 11, 0, 100}), UsageError);
}

TEST_P(Measuring, FramesDoNotMoveWithTheBoxsEdges) {
  // A fast sweep, loudest in its middle: each frame has another peak.
  auto samples = samples_of(signal_of(SynthSpec{{}, SynthSpec::Chirp{2000, 9000, -6}, {}, {}, 48000, 0.2}));
  for (int n = 0; n < 9600; ++n) samples[n] *= 1 - static_cast<float>(std::abs(n - 4800)) / 4800;
  const auto signal = signal_of(samples);
  for (int ms = 20; ms < 30; ++ms) {
    const auto result = measure(*backend, signal, {.size = 256, .hop = 192, .padded_size = 4096},
                                {ms / 1000.0, 0.2 - ms / 700.0, 0, 24000});
    EXPECT_NEAR(result.peak_s, 0.1, 1e-9) << ms;
    EXPECT_NEAR(result.peak.hz, 5500, 1) << ms;
  }
}
INSTANTIATE_TEST_SUITE_P(All, Measuring, all_paths, path_name);

TEST(Envelope, LosesNoClickAtAnyZoom) {
  std::vector<float> samples(3'000'000);
  samples[1'234'567] = -0.75;
  const auto signal = signal_of(samples);
  Envelope envelope;
  for (const double half_s : {25.0, 1.0, 0.001}) {
    const double click_s = 1'234'567.5 / 48000;
    EXPECT_EQ(envelope.pixels(signal, click_s - half_s, click_s + half_s, 101, {})[50].low, -0.75);
  }
}

}  // namespace
}  // namespace hopscope::test
