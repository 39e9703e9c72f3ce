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
  auto formants = track("--kind formants --time 1:1.1").at(0);
  EXPECT_NEAR(std::stod(formants["f1_hz"]), 220, 30);
  EXPECT_TRUE(formants.contains("b5_hz"));
  expect_error("hopscope track --sine 100 --pitch-range 30k:40k -o t.csv", 2, "--pitch-range");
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
