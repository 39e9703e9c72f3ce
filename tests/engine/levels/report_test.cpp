#include <gmock/gmock.h>

#include <numeric>

#include "engine/levels/level_report.hpp"
#include "engine/source/held_samples.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

constexpr int report_rate_hz = 2000;

class Reports : public BackendTest {
 protected:
  /// Calibrated by 100 dB.
  LevelReport report_of(const std::vector<float>& samples, LevelPlotKind kind, double every_s = 0) {
    const Signal signal = Signal::of(std::make_shared<HeldSamples>(samples, FrequencyAxis::of_real(report_rate_hz)));
    LevelsRequest request = for_plot({.signal = signal,
                                      .box = {0, signal.duration_s(), 0, report_rate_hz / 2.0},
                                      .every_s = every_s,
                                      .percents = {10, 50, 90},
                                      .calibrations = {std::make_shared<const Calibration>(Calibration{100})}},
                                     kind);
    request.use_usual_frames();
    return report_levels(backend, request, kind, {}, {});
  }

  /// A tone of 250 Hz with a mean square of 0.01, which in the last quarter is 20 dB louder.
  static std::vector<float> rising_tone(int seconds) {
    std::vector<float> samples(static_cast<std::size_t>(seconds) * report_rate_hz);
    for (std::size_t n = 0; n < samples.size(); ++n) {
      const double rms = 4 * n < 3 * samples.size() ? 0.1 : 1;
      samples[n] =
          static_cast<float>(rms * std::numbers::sqrt2 * std::sin(std::numbers::pi / 4 * static_cast<double>(n)));
    }
    return samples;
  }
  const double mean_db = 100 + 10 * std::log10(0.75 * 0.01 + 0.25);
};
INSTANTIATE_TEST_SUITE_P(All, Reports, testing::Values("simd", "fused"), path_name);

TEST_P(Reports, TheLevelOverTimeKeepsAShortSoundAmongAnyNumberOfIntervals) {
  std::vector<float> samples = rising_tone(2000);
  for (std::size_t n = 0; n < 200; ++n) samples[1'000'000 + n] *= 30;
  const LevelReport report = report_of(samples, LevelPlotKind::time, 0.1);
  const auto& points = report.curves.front().points;
  EXPECT_LE(points.size(), 8000);
  EXPECT_TRUE(std::ranges::is_sorted(points, {}, &LevelReport::Point::place));
  const LevelReport::Point loudest = std::ranges::max(points, {}, &LevelReport::Point::db);
  EXPECT_NEAR(loudest.place, 500.05, 1e-6);
  EXPECT_NEAR(loudest.db, 80 + 20 * std::log10(30), 0.05);
  EXPECT_NEAR(report.curves.at(2).overall_db, 80, 0.1);
  EXPECT_NEAR(report.curves.at(3).overall_db, 100, 0.1);
  EXPECT_EQ(report.unit, "dB re 20 µPa");
}

TEST(ReportIntervals, AreUnderTenMillisecondsOnlyForAFastSignal) {
  const auto every_s_at = [](double rate_hz) {
    const std::vector<float> samples(20'000);
    const Signal signal = Signal::of(std::make_shared<HeldSamples>(samples, FrequencyAxis::of_real(rate_hz)));
    return for_plot({.signal = signal, .box = {0, signal.duration_s(), 0, rate_hz / 2}}, LevelPlotKind::time).every_s;
  };
  EXPECT_EQ(every_s_at(48'000), 0.01);
  EXPECT_EQ(every_s_at(5e6), 1e-4);
}

TEST_P(Reports, BandsHaveTheirMeanAndPercentiles) {
  for (const double every_s : {0, 5}) {
    const LevelReport report = report_of(rising_tone(100), LevelPlotKind::bands, every_s);
    const auto band = std::ranges::lower_bound(report.bands, 250.0, {}, &LevelBand::high_hz) - report.bands.begin();
    EXPECT_NEAR(report.curves.at(0).points.at(band).db, mean_db, 0.05);
    EXPECT_NEAR(report.curves.at(2).points.at(band).db, 80, 0.05);
    EXPECT_NEAR(report.curves.at(3).points.at(band).db, 100, 0.05);
    EXPECT_EQ(report.spread_s, every_s > 0 ? every_s : 1);
  }
}

TEST_P(Reports, TheDensityIsTheShareOfTheTimeAtEachLevel) {
  std::vector<float> samples = noise(std::int64_t{1000} * report_rate_hz);
  const double quiet_db =
      100 + 10 * std::log10(std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) /
                            static_cast<double>(samples.size()) / (report_rate_hz / 2.0));
  for (float& sample : std::span(samples).last(samples.size() / 4)) sample *= 10;
  const LevelReport report = report_of(samples, LevelPlotKind::density, 50);
  EXPECT_EQ(report.unit, "dB re (20 µPa)²/Hz");
  EXPECT_EQ(report.spread_s, 50);

  for (const std::size_t band : {20, 300, 600}) {
    const std::vector<float>& shares = report.shares.at(band);
    const auto between = shares.begin() + std::lround(quiet_db + 10 - report.lowest_db);
    EXPECT_NEAR(std::reduce(shares.begin(), between), 0.75, 1e-6);
    EXPECT_NEAR(std::reduce(between, shares.end()), 0.25, 1e-6);
    EXPECT_NEAR(report.curves.at(2).points.at(band).db, quiet_db, 1);
    EXPECT_NEAR(report.curves.at(3).points.at(band).db, quiet_db + 20, 1.5);
  }
}

}  // namespace
}  // namespace hopscope::test
