#include <numbers>

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {
namespace {

constexpr int voice_rate_hz = 16000;

/// One second of harmonics whose pitch rises evenly, through five resonances. The last two are at 3.5 and 4.5 kHz.
std::vector<float> vowel(double from_hz, double to_hz, const std::array<double, 3>& formants_hz) {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<double> samples(voice_rate_hz);
  for (int index = 0; index < voice_rate_hz; ++index) {
    const double seconds = 1.0 * index / voice_rate_hz;
    const double phase = turn * seconds * (from_hz + (to_hz - from_hz) * seconds / 2);
    for (int harmonic = 1; harmonic * to_hz < 7000; ++harmonic) samples[index] += std::sin(harmonic * phase) / harmonic;
  }
  for (const double hz : {formants_hz[0], formants_hz[1], formants_hz[2], 3500.0, 4500.0}) {
    const double radius = std::exp(-turn * 40 / voice_rate_hz);
    for (int index = 2; index < voice_rate_hz; ++index)
      samples[index] +=
          2 * radius * std::cos(turn * hz / voice_rate_hz) * samples[index - 1] - radius * radius * samples[index - 2];
  }
  const double gain = 0.5 / std::max(std::ranges::max(samples), -std::ranges::min(samples));
  std::vector<float> scaled;
  std::ranges::transform(samples, std::back_inserter(scaled),
                         [gain](double sample) { return static_cast<float>(gain * sample); });
  return scaled;
}

class LabelTracksCommand : public CommandTest {
 protected:
  LabelTracksCommand() {
    const std::vector<float> ah = vowel(100, 140, {700, 1200, 2600});
    const std::vector<float> ee = vowel(110, 110, {330, 2200, 2900});
    std::vector<float> frames;
    for (int index = 0; index < voice_rate_hz; ++index) frames.insert(frames.end(), {ah[index], ee[index]});
    frames.resize(2 * frames.size());
    scratch.write("voices.wav", wav16(frames, voice_rate_hz, 2));
    scratch.write("in.csv", "start_s,end_s,channel,label\n0.25,0.75,2,ee\n0.25,0.75,1,ah\n1.3,1.7,1,pause\n");
  }
};

TEST_F(LabelTracksCommand, EachLabelGetsThePitchAndFormantsOfItsOwnChannel) {
  const auto rows = csv_rows(succeed("hopscope measure voices.wav --labels in.csv --tracks pitch,formants -o -"));
  const auto number = [&](const char* label, const char* column) {
    return std::stod(std::ranges::find(rows, label, [](const auto& row) { return row.at("label"); })->at(column));
  };
  EXPECT_NEAR(number("ah", "f0_median_hz"), 120, 0.5);
  EXPECT_NEAR(number("ah", "f0_min_hz"), 110, 0.7);
  EXPECT_NEAR(number("ah", "f0_max_hz"), 130, 0.7);
  EXPECT_NEAR(number("ah", "f1_hz"), 700, 35);
  EXPECT_NEAR(number("ah", "f2_hz"), 1200, 60);
  EXPECT_NEAR(number("ah", "f3_hz"), 2600, 130);
  EXPECT_NEAR(number("ee", "f0_median_hz"), 110, 0.2);
  EXPECT_NEAR(number("ee", "f2_hz"), 2200, 110);
  EXPECT_EQ(rows.back().at("f0_median_hz"), "");
}

TEST_F(LabelTracksCommand, ABoxOnATimelineGivesWhatItGivesInItsFile) {
  for (const int start_s : {0, 60}) scratch.write("site/" + timed_name("A", start_s), scratch.read("voices.wav"));
  const auto alone = json("hopscope measure voices.wav --time 0.25:0.75 --tracks pitch --json").at(0);
  const auto among = json("hopscope measure site --timeline --time 60.25:60.75 --tracks pitch --json").at(0);
  EXPECT_NEAR(among.at("f0_median_hz").get<double>(), alone.at("f0_median_hz").get<double>(), 0.01);
  EXPECT_FALSE(alone.contains("f1_hz"));
  expect_error("hopscope measure voices.wav --tracks intensity", 2, "use pitch, formants or both");
}

}  // namespace
}  // namespace hopscope::test
