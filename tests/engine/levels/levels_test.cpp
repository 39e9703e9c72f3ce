#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "engine/levels/band_levels.hpp"
#include "engine/levels/level_spread.hpp"
#include "engine/settings/calibration_words.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/gaps.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

TEST(Bands, AreThoseOfTheStandards) {
  for (const auto& [hz, a_db, c_db] : {std::tuple{100, -19.14, -0.30}, {1000, 0.0, 0.0}, {10'000, -2.49, -4.41}}) {
    EXPECT_NEAR(10 * std::log10(weighting_gain(Weighting::a, hz)), a_db, 0.006);
    EXPECT_NEAR(10 * std::log10(weighting_gain(Weighting::c, hz)), c_db, 0.006);
  }
  EXPECT_EQ(level_bands(BandSet::millidecade, 0, 4000, FrequencyAxis::of_real(8000), 8000).size(), 1400);
  const auto millidecades = level_bands(BandSet::millidecade, 0, 24000, FrequencyAxis::of_real(48000), 48000);
  EXPECT_EQ(millidecades.size(), 2178);
  EXPECT_NEAR(millidecades[434].high_hz, 434.5102, 1e-4);

  const auto thirds = level_bands(BandSet::third_octave, 0, 24000, FrequencyAxis::of_real(48000), 48000);
  EXPECT_NEAR(thirds.front().center_hz, 10, 1e-9);
  EXPECT_NEAR(thirds.back().center_hz, 19952.6, 0.1);
  const LevelBand octave = level_bands(BandSet::octave, 1000, 1000, FrequencyAxis::of_real(48000), 48000).at(0);
  EXPECT_NEAR(octave.low_hz, 707.95, 0.01);
  EXPECT_NEAR(octave.high_hz, 1412.54, 0.01);
}

TEST(LevelSpread, GivesPercentilesOfFewLevelsAndOfMany) {
  // Band b holds the levels from -50 - b to -b dB, evenly spread, in an order of its own.
  constexpr int bands = 19;
  const std::vector<double> percents{0, 25, 90, 100};
  std::mt19937 random(1);
  LevelSpread spread(bands);
  for (const int frames : {2, 3, 11, 64, 10'001, 119, 3000}) {
    std::vector<std::vector<float>> levels_db(frames);
    std::vector<float> ranks(frames);
    std::iota(ranks.begin(), ranks.end(), 0.0F);
    for (int band = 0; band < bands; ++band) {
      std::shuffle(ranks.begin(), ranks.end(), random);
      for (int frame = 0; frame < frames; ++frame)
        levels_db[frame].push_back(-50 * ranks[frame] / static_cast<float>(frames - 1) - static_cast<float>(band));
    }
    for (const auto& frame : levels_db) spread.add(frame);

    const auto found = spread.take_percentiles(percents);
    for (std::size_t index = 0; index < percents.size(); ++index) {
      for (int band = 0; band < bands; ++band)
        EXPECT_NEAR(found[index][band], percents[index] / 2 - 50 - band, frames > 3000 ? 0.051 : 1e-4) << frames;
    }
  }
}

TEST(Calibrations, FollowFromSensitivityAndGain) {
  const auto water = parse_calibration({{"sensitivity", "-170"}, {"gain", "12"}, {"full-scale-volts", "2"}});
  EXPECT_NEAR(water->offset_db, 164.02, 0.005);
  EXPECT_EQ(water->reference, Reference::water);
  EXPECT_NEAR(parse_calibration({{"sensitivity", "−36dB"}})->offset_db, 129.979, 0.001);
  EXPECT_EQ(parse_calibration({{"calibration", "1"}, {"response", "2k:-6,1k:0"}})->response.db_at(1500), -3);
  EXPECT_THAT(message_of<UsageError>([] {
                parse_calibration({{"sensitivity", "170"}});
              }),
              testing::HasSubstr("negative"));
  EXPECT_THROW(parse_calibration({{"gain", "6"}}), UsageError);
}

class SoundLevels : public BackendTest {
 protected:
  static LevelsRequest request_for(const Signal& signal, BandSet bands, double every_s = 0) {
    LevelsRequest request{
        .signal = signal, .box = {0, signal.duration_s(), 0, 1e6}, .band_set = bands, .every_s = every_s};
    request.use_usual_frames();
    return request;
  }
  std::vector<IntervalLevels> scan(const LevelsRequest& request) {
    std::vector<IntervalLevels> all;
    scan_levels(*backend, request, [&](const IntervalLevels& levels) { all.push_back(levels); });
    return all;
  }
};

TEST_P(SoundLevels, OneHertzBandsAreWelchsEstimate) {
  const auto samples = noise(12'000);
  LevelsRequest request = request_for(signal_of(samples, 1000), BandSet::millidecade);
  request.analysis.unit = Unit::psd;
  request.analysis.centered = false;
  request.analysis.hop = 500;
  request.method = LevelMethod::welch;
  const auto frames = reference_power(samples, request.analysis, 1000);
  const auto levels = scan(request).at(0).mean_db;
  for (int hz = 1; hz < 434; ++hz) {
    double sum = 0;
    for (const auto& frame : frames) sum += frame[hz];
    EXPECT_NEAR(levels[hz], 10 * std::log10(sum / static_cast<double>(frames.size())), 0.002) << hz;
  }
}

TEST_P(SoundLevels, PercentilesAreThoseOfEachIntervalsOwnFrames) {
  const auto samples = noise(96'000);
  // Long intervals and short ones; frames that overlap, by an uneven share too, and frames that leave samples out.
  for (const auto& [every_s, hop] : {std::pair{48, 500}, {24, 300}, {2, 500}, {1, 500}, {12, 1700}}) {
    SCOPED_TRACE(testing::Message() << "every " << every_s << " s, hop " << hop);
    LevelsRequest request = request_for(signal_of(samples, 1000), BandSet::millidecade, every_s);
    request.analysis.unit = Unit::psd;
    request.analysis.centered = false;
    request.analysis.hop = hop;
    request.method = LevelMethod::welch;
    request.percents = {0, 100};
    const auto intervals = scan(request);
    ASSERT_EQ(intervals.size(), 96 / every_s);

    const std::span last_samples = std::span(samples).last(std::size_t{1000} * every_s);
    const auto frames = reference_power({last_samples.begin(), last_samples.end()}, request.analysis, 1000);
    for (int hz = 1; hz < 434; ++hz) {
      const auto [least, most] = std::ranges::minmax_element(frames, {}, [&](const auto& frame) { return frame[hz]; });
      EXPECT_NEAR(intervals.back().percentile_db[0][hz], 10 * std::log10((*least)[hz]), 0.02) << hz;
      EXPECT_NEAR(intervals.back().percentile_db[1][hz], 10 * std::log10((*most)[hz]), 0.002) << hz;
    }
  }
}

TEST_P(SoundLevels, AskingForPercentilesChangesNoMean) {
  for (const BandSet bands : {BandSet::broadband, BandSet::third_octave, BandSet::millidecade}) {
    LevelsRequest request = request_for(with_gaps(signal_of(noise(200'000), 2000), {{61'234, 70'001}}), bands, 30);
    const auto without = scan(request);
    request.percents = {50};
    const auto with = scan(request);
    ASSERT_EQ(with.size(), 4);
    for (std::size_t index = 0; index < with.size(); ++index)
      EXPECT_THAT(with[index].mean_db, testing::Pointwise(testing::FloatNear(0.001), without.at(index).mean_db));
  }
}

TEST_P(SoundLevels, DcAndGapsStayOut) {
  auto samples = samples_of(signal_of(sine(100, -20, 9.5, 8000)));
  for (float& sample : samples) sample += 0.5F;
  LevelsRequest request = request_for(with_gaps(signal_of(samples, 8000), {{20'000, 50'000}}), BandSet::broadband, 3);
  request.weighting = Weighting::c;
  const auto levels = scan(request);
  ASSERT_EQ(levels.size(), 3) << "The second interval is all gap.";
  EXPECT_EQ(levels[1].start_s, 6);
  for (const IntervalLevels& one : levels) EXPECT_NEAR(one.mean_db.at(0), -23.01 - 0.30, 0.01);
}

TEST_P(SoundLevels, PercentilesSeeAnEventThatTheMeanDilutes) {
  auto samples = samples_of(signal_of(sine(1000, -40, 50, 8000)));
  for (int n = 0; n < 10 * 8000; ++n) samples[n] *= 10;
  LevelsRequest request = request_for(signal_of(samples, 8000), BandSet::third_octave);
  request.box.low_hz = request.box.high_hz = 1000;
  request.percents = {10, 90};
  const IntervalLevels levels = scan(request).at(0);
  EXPECT_NEAR(levels.percentile_db[0].at(0), -43.01, 0.01);
  EXPECT_NEAR(levels.percentile_db[1].at(0), -23.01, 0.01);
  EXPECT_NEAR(levels.mean_db.at(0), -43.01 + 10 * std::log10(0.8 + 20), 0.1);
}

INSTANTIATE_TEST_SUITE_P(All, SoundLevels, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
