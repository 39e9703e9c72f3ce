#include <numbers>

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class TrackCommand : public CommandTest {};

TEST_F(TrackCommand, EachKindHasItsColumnsAndAnEmptyCellForNoValue) {
  const auto track = [&](const std::string& options) {
    succeed("hopscope track --burst 220:0.5:1:-6 --duration 2 -o t.csv " + options);
    return csv_rows(scratch.read("t.csv"));
  };
  auto pitch = track("--kind pitch --step 0.1");
  ASSERT_EQ(pitch.size(), 21);
  EXPECT_EQ(pitch[2]["f0_hz"], "");
  EXPECT_NEAR(std::stod(pitch[10]["f0_hz"]), 220, 0.05);
  EXPECT_NEAR(std::stod(track("--kind intensity --time 1:1.1 --calibration 100").at(0)["level_db"]), 90.99, 0.02);
  EXPECT_NEAR(std::stod(track("--kind peak --time 1:1.1").at(0)["peak_dbfs"]), -6, 0.03);

  expect_error("hopscope track --sine 100 --pitch-range 30k:40k -o t.csv", 2, "--pitch-range");
}

TEST_F(TrackCommand, FormantsAndTheirBandwidthsAreThoseOfTheResonators) {
  constexpr int rate_hz = 11000;
  constexpr std::array resonances_hz{600.0, 1500.0, 2500.0, 3500.0, 4500.0};
  constexpr double bandwidth_hz = 120;
  std::vector<float> samples = noise(20L * rate_hz);
  // The spectrum first falls by as much as the method's pre-emphasis lifts it.
  for (std::size_t n = 1; n < samples.size(); ++n) samples[n] += 0.97F * samples[n - 1];
  for (const double hz : resonances_hz) {
    const double radius = std::exp(-std::numbers::pi * bandwidth_hz / rate_hz);
    const double turn = 2 * radius * std::cos(2 * std::numbers::pi * hz / rate_hz);
    for (std::size_t n = 2; n < samples.size(); ++n)
      samples[n] += static_cast<float>(turn * samples[n - 1] - radius * radius * samples[n - 2]);
  }
  const float largest = std::ranges::max(samples);
  for (float& sample : samples) sample /= 4 * largest;
  scratch.write("vowel.f32",
                std::string(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)));

  auto rows =
      csv_rows(succeed("hopscope track vowel.f32 --raw-format f32le --rate 11000 --kind formants --time 1:19 -o -"));
  const auto median_of = [&](const std::string& column) {
    std::vector<double> values;
    for (auto& row : rows) values.push_back(row[column].empty() ? 0 : std::stod(row[column]));
    std::ranges::sort(values);
    return values.at(values.size() / 2);
  };
  for (int number = 1; number <= 5; ++number) {
    EXPECT_NEAR(median_of("f" + std::to_string(number) + "_hz"), resonances_hz.at(number - 1), 15);
    EXPECT_NEAR(median_of("b" + std::to_string(number) + "_hz"), bandwidth_hz, 25);
  }
}

TEST_F(TrackCommand, FiguresHoldTracksAndTiers) {
  scratch.write("words.csv", "start_s,end_s,label,tier\n1,4,<hello>,words\n");
  succeed("hopscope labels words.csv -o words.TextGrid");
  succeed("hopscope render --sine 220 --show pitch,intensity --track-rows --labels words.TextGrid -o a.svg");
  for (const char* text : {"Pitch (Hz)", "&lt;hello&gt;", ">words<"})
    EXPECT_THAT(scratch.read("a.svg"), HasSubstr(text));
}

}  // namespace
}  // namespace hopscope::test
