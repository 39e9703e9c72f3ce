// Measured data in the commands, and where it meets timelines, gaps, notes and calibrations.

#include <fmt/format.h>

#include <numbers>

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class MeasuredCommands : public CommandTest {
 protected:
  /// 25 mV at 60 Hz, and 0.2 g at 125 Hz on top of gravity, sampled at 1 kHz.
  void write_table(const std::string& name, Range rows) const {
    std::string text = "time,Probe (mV),Shaker (g)\n";
    for (auto row = rows.begin; row < rows.end; ++row) {
      const double turn = 2 * std::numbers::pi * static_cast<double>(row) / 1000;
      text += fmt::format("2024-06-01 05:00:{:02}.{:03},{:.6f},{:.7f}\n", row / 1000, row % 1000,
                          25 * std::sin(60 * turn), 1 + 0.2 * std::sin(125 * turn));
    }
    scratch.write(name, text);
  }
  std::map<std::string, std::string> first_row(const std::string& command) const {
    return csv_rows(succeed(command + " -o -")).at(0);
  }
};

TEST_F(MeasuredCommands, NumbersAreInTheChannelsUnitAndNothingClips) {
  write_table("rig.csv", {0, 10'000});
  const auto info = json("hopscope info rig.csv --json");
  EXPECT_EQ(info["channel_names"], nlohmann::json({"Probe", "Shaker"}));
  EXPECT_EQ(info["channel_units"], nlohmann::json({"mV", "g"}));
  EXPECT_EQ(info["start_time"], "2024-06-01T05:00:00");
  EXPECT_EQ(info["resampled"], false);

  const auto probe = first_row("hopscope measure rig.csv");
  EXPECT_NEAR(std::stod(probe.at("peak_amplitude")), 25, 0.01);
  EXPECT_NEAR(std::stod(probe.at("rms")), 25 / std::numbers::sqrt2, 0.01);
  EXPECT_EQ(probe.at("unit"), "mV");
  EXPECT_EQ(probe.at("level_unit"), "dB re 1 mV");
  EXPECT_EQ(probe.at("clipped_samples"), "0");

  const auto shaker = first_row("hopscope measure rig.csv --channel shaker");
  EXPECT_NEAR(std::stod(shaker.at("peak_hz")), 125, 0.01);
  EXPECT_NEAR(std::stod(shaker.at("peak_amplitude")), 0.2, 1e-4);
  EXPECT_NEAR(std::stod(shaker.at("rms")), 0.2 / std::numbers::sqrt2, 1e-4);

  EXPECT_EQ(first_row("hopscope levels rig.csv --channel 2").at("level_unit"), "dB re 1 g");
  EXPECT_EQ(first_row("hopscope spectrum rig.csv --unit psd").at("level_unit"), "dB re 1 mV²/Hz");
  succeed("hopscope render rig.csv -o both.svg && hopscope render rig.csv --channel Probe -o one.svg");
  EXPECT_THAT(scratch.read("both.svg"),
              testing::AllOf(HasSubstr("Shaker (g)"), HasSubstr("dB re 1 channel unit peak")));
  EXPECT_THAT(scratch.read("one.svg"), HasSubstr("dB re 1 mV peak"));
  expect_error("hopscope measure rig.csv --channel mix", 2, "different units");
  expect_error("hopscope measure rig.csv --channel force", 2, "1: Probe; 2: Shaker");
}

TEST_F(MeasuredCommands, NumbersWithoutAUnitAreNotCalledFullScale) {
  succeed("awk 'BEGIN { for (n = 0; n < 3000; n++) print 500 + (n % 100 == 0 ? 300 : 0) }' > pulse.txt");
  const auto row = first_row("hopscope measure pulse.txt --rate 100 --size auto");
  EXPECT_EQ(row.at("level_unit"), "dB re 1 unit");
  EXPECT_EQ(row.at("unit"), "");
  EXPECT_GE(std::stoi(row.at("size")), 256);
}

TEST_F(MeasuredCommands, ACalibrationTurnsThemIntoPascals) {
  write_table("rig.csv", {0, 4000});
  const auto row = first_row("hopscope measure rig.csv --calibration 60 --reference 20uPa");
  EXPECT_EQ(row.at("unit"), "Pa");
  EXPECT_NEAR(std::stod(row.at("peak_amplitude")), 25 * 1000 * 20e-6, 1e-3);
}

TEST_F(MeasuredCommands, TablesMakeATimelineWithItsGapsAndUnits) {
  write_table("a.csv", {0, 4000});
  write_table("b.csv", {6000, 10'000});
  for (int run = 0; run < 2; ++run) {  // The second is from the cache.
    const auto info = json("hopscope info a.csv b.csv --timeline --json");
    EXPECT_EQ(info["gaps"], nlohmann::json::parse(R"([{"start_s": 4, "end_s": 6}])"));
    EXPECT_EQ(info["channel_units"], nlohmann::json({"mV", "g"}));
    const auto row = first_row("hopscope measure a.csv b.csv --timeline --channel Probe");
    EXPECT_NEAR(std::stod(row.at("rms")), 25 / std::numbers::sqrt2, 0.01);
    EXPECT_EQ(row.at("clipped_samples"), "0");
  }
}

TEST_F(MeasuredCommands, ALabelTableNamesTablesAsItsFiles) {
  write_table("a.csv", {0, 4000});
  write_table("b.csv", {6000, 10'000});
  scratch.write("marks.csv", "file,start_s,end_s,label\nb.csv,1,2,second\na.csv,2,3,first\n");
  for (const char* how : {"", "--timeline"}) {
    const auto rows = csv_rows(succeed(fmt::format("hopscope measure a.csv b.csv {} --labels marks.csv -o -", how)));
    ASSERT_EQ(rows.size(), 2) << how;
    for (const auto& row : rows)
      EXPECT_THAT(row.at("start_time"), HasSubstr(row.at("label") == "first" ? "05:00:02" : "05:00:07")) << how;
  }
}

TEST_F(MeasuredCommands, ARateMayBeFractionalAndMayComeFromANote) {
  succeed("seq 100 | rev > bare.txt && head -c 4000 /dev/urandom > bare.bin");
  tone_file("tone.wav");
  expect_error("hopscope info bare.txt", 1, "--rate");
  expect_error("hopscope info tone.wav --rate 100", 2, "never resampled");
  for (const char* input : {"bare.txt", "- < bare.txt", "bare.bin --raw-format s16le", "--sine 0.1 --duration 1h"})
    EXPECT_EQ(json(fmt::format("hopscope info --json --rate 0.75 {}", input))["sample_rate"], 0.75) << input;

  scratch.write("hopscope-notes.json", R"({"version": 1, "options": {"rate": 12.5}})");
  EXPECT_EQ(json("hopscope info bare.txt --json")["sample_rate"], 12.5);
  EXPECT_EQ(json("hopscope info tone.wav --json")["sample_rate"], 48000);
  succeed("hopscope render tone.wav -o tone.png");
  EXPECT_THAT(image("tone.png").text("Command").toStdString(), testing::Not(HasSubstr("--rate")));
}

TEST_F(MeasuredCommands, TimesAndFrequenciesKeepTheirDigitsAtAnyRate) {
  EXPECT_EQ(first_row("hopscope measure --sine 100MHz --rate 1000MHz --duration 12.345us").at("end_s"), "0.000012345");
  const auto track = succeed("hopscope track --sine 200MHz --rate 1000MHz --duration 2ms --kind peak --step 1ms -o -");
  EXPECT_EQ(csv_rows(track).at(1).at("time_s"), "0.001000000");
  EXPECT_NEAR(std::stod(first_row("hopscope measure --sine 0.000123 --rate 0.001 --duration 9000h").at("peak_hz")),
              0.000123, 1e-8);
}

}  // namespace
}  // namespace hopscope::test
