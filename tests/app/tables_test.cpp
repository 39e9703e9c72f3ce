// Measurements of many files, sound levels and calibration.

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Tables : public CommandTest {
 protected:
  Tables() {
    std::filesystem::create_directories(scratch / "site");
    for (const int start_s : {0, 60}) tone_file("site/" + timed_name("SM4", start_s), 4);
  }
  auto table(const std::string& line) const {
    succeed(line + " -o out.csv");
    return csv_rows(scratch.read("out.csv"));
  }
};

TEST_F(Tables, OneTableCoversManyFilesOrATimeline) {
  scratch.write("calls.csv",
                "file,start_s,end_s,label,size,Notes\n"
                "SM4_20240601_050100.wav,1,2,=wren,big,\"a, b\"\n"
                "SM4_20240601_050100.wav,2.5,3,=wren,,\n"
                "SM4_20240601_050000.wav,0.5,1,owl,,\n");
  for (const std::string way : {"", " --timeline"}) {
    auto rows = table("hopscope measure site --labels calls.csv" + way);
    std::ranges::sort(rows, {}, [](const auto& row) { return row.at("start_time"); });
    ASSERT_EQ(rows.size(), 3);
    EXPECT_THAT(rows[1]["file"], HasSubstr("050100.wav"));
    EXPECT_EQ(rows[1]["start_time"], "2024-06-01T05:01:01.000");
    EXPECT_NEAR(std::stod(rows[1]["time_50_s"]), 1.5, 0.001);
    EXPECT_EQ(rows[1]["label"], "'=wren");
    EXPECT_EQ(rows[1]["size"], "2048");
    EXPECT_EQ(rows[1]["label_size"], "big");
    EXPECT_EQ(rows[1]["Notes"], "a, b");
    EXPECT_EQ(rows[1]["interval_s"], "");
    EXPECT_EQ(rows[2]["interval_s"], "1.500000");
  }
}

TEST_F(Tables, SavedLabelsThatCannotBeReadFailTheCommand) {
  tone_file("half.wav");
  scratch.write("half.wav.hopscope-labels.json", R"({"version": 3, "lab)");
  expect_error("hopscope measure half.wav --labels saved -o a.csv", 1, "damaged");
}

TEST_F(Tables, RejectedHitsCountOnlyWhenAskedFor) {
  tone_file("judged.wav");
  scratch.write("judged.wav.hopscope-labels.json", R"({"version": 3, "labels": [
      {"start_s": 0.1, "end_s": 0.2, "text": "owl", "verdict": "accepted"},
      {"start_s": 0.5, "end_s": 0.6, "text": "moth", "verdict": "rejected"}]})");
  succeed("hopscope labels judged.wav.hopscope-labels.json --rejected -o both.csv");
  for (const std::string words : {"measure judged.wav --labels saved", "measure judged.wav --timeline --labels saved",
                                  "measure judged.wav --labels both.csv", "labels both.csv"}) {
    EXPECT_EQ(csv_rows(succeed("hopscope " + words + " -o -")).size(), 1) << words;
    EXPECT_EQ(csv_rows(succeed("hopscope " + words + " --rejected -o -")).at(1).at("verdict"), "rejected") << words;
  }
  const std::string figure = "hopscope render judged.wav --labels saved -o a.svg ";
  EXPECT_EQ(succeed(figure + "&& cat a.svg").find("moth"), std::string::npos);
  EXPECT_THAT(succeed(figure + "--rejected && cat a.svg"), testing::HasSubstr("not moth"));
}

TEST_F(Tables, ABadFileIsReportedAndTheRestAreMeasured) {
  scratch.write("site/broken.wav", "no sound");
  expect_error("hopscope measure site -o out.csv", 1, "broken.wav");
  EXPECT_EQ(csv_rows(scratch.read("out.csv")).size(), 2);
  expect_error("hopscope measure site -o site/broken.wav", 2, "broken.wav");
  EXPECT_EQ(scratch.read("site/broken.wav"), "no sound");
}

TEST_F(Tables, AllOutputsMoveByOneOffset) {
  const std::string input = " site/SM4_20240601_050000.wav ";
  const double tone_db = -6 - 3.0103 + 170;
  const auto expect_calibrated = [&](const std::string& options, double db) {
    auto measured = table("hopscope measure" + input + options).at(0);
    EXPECT_NEAR(std::stod(measured["rms_db"]), db, 0.01);
    EXPECT_NEAR(std::stod(measured["peak_db"]), db, 0.01);
    EXPECT_NEAR(std::stod(measured["peak_dbfs"]), -6, 0.01);
    EXPECT_NEAR(std::stod(table("hopscope levels" + input + options).at(0)["level_db"]), db, 0.01);
    EXPECT_NEAR(std::stod(table("hopscope spectrum --freq 3000:3001" + input + options).at(0)["mean_db"]), db, 0.01);
    for (const std::string command : {"render", "stft"}) {
      succeed("hopscope " + command + " --time 1:2 -o a.npy" + input + options);
      EXPECT_NEAR(std::ranges::max(array("a.npy").values), db, 0.02) << command;
    }
  };
  expect_calibrated("--sensitivity -176 --gain 6 --reference 1uPa", tone_db);
  scratch.write("response.csv", "Frequenz (kHz);dB\r\n1;0\r\n2,0;-4,0\r\n20;-4\r\n");
  expect_calibrated("--calibration 170 --response response.csv", tone_db + 4);

  scratch.write("site/hopscope-notes.json",
                R"({"version": 1, "options": {"calibration": "170", "reference": "1uPa"}})");
  expect_calibrated("", tone_db);
  succeed("hopscope render site --timeline -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("dB re 1 µPa"));
  EXPECT_EQ(table("hopscope measure --calibration none" + input).at(0)["level_unit"], "dB re FS");
  expect_error("hopscope measure --calibration nosuch" + input, 2, "nosuch");
}

TEST_F(Tables, LevelsHaveARowForEachIntervalAndBand) {
  auto rows = table("hopscope levels site --timeline --bands octave --every 30 --percentiles 10,50 --weighting A");
  ASSERT_EQ(rows.size(), 2 * 13);
  auto row =
      *std::ranges::find(rows.rbegin(), rows.rend(), "3981.0717", [](const auto& one) { return one.at("center_hz"); });
  EXPECT_EQ(row["start_time"], "2024-06-01T05:01:00");
  EXPECT_THAT(row["file"], HasSubstr("050100.wav"));
  EXPECT_NEAR(std::stod(row["p50_db"]), -9.01 + 1.23, 0.01);  // A-weighting at 3 kHz.
  expect_error("hopscope levels site --percentiles 101 -o out.csv", 2, "--percentiles");
}

}  // namespace
}  // namespace hopscope::test
