#include "tests/app/command_test.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class TimelineCommands : public CommandTest {
 protected:
  TimelineCommands() {
    for (int index = 0; index < 4; ++index) {
      scratch.write("site/" + timed_name("SM4", 60 * index),
                    wav16(samples_of(signal_of(sine(1000, -10.0 * (index + 1), 30, 8000))), 8000));
    }
  }
};

TEST_F(TimelineCommands, InfoCountsFilesAndGaps) {
  const auto info = json("hopscope info site --timeline --json");
  EXPECT_EQ(info["files"], 4);
  EXPECT_EQ(info["start_time"], "2024-06-01T05:00:00");
  EXPECT_EQ(info["duration"], 210);
  EXPECT_EQ(info["recorded_s"], 120);
  EXPECT_EQ(info["gaps"][2], nlohmann::json({{"start_s", 150}, {"end_s", 180}}));
}

TEST_F(TimelineCommands, GapsAreNanOrClosed) {
  succeed("hopscope render site --timeline --size 64 --width 7 --height 33 -o kept.npy");
  succeed("hopscope render site --timeline --size 64 --gaps close --width 4 --height 33 -o closed.npy");
  const auto kept = array("kept.npy").values;
  const auto closed = array("closed.npy").values;
  constexpr int tone_row = 32 - 8;
  for (int file = 0; file < 4; ++file) {
    EXPECT_NEAR(kept[tone_row * 7 + 2 * file], -10 * (file + 1), 0.1);
    EXPECT_NEAR(closed[tone_row * 4 + file], -10 * (file + 1), 0.1);
  }
  EXPECT_TRUE(std::isnan(kept[tone_row * 7 + 3]));
}

TEST_F(TimelineCommands, LevelPlotsNameTheirUnitAndAveragingTime) {
  const std::string levels = "hopscope levels site --timeline --sensitivity -170 --every 10 -o a.svg --plot ";
  for (const auto& [kind, words] : {std::pair{"time", "means of 10 s; percentiles of 1 s levels"},
                                    {"bands", "mean of 2 min; percentiles of 10 s levels"},
                                    {"density", "means of 10 s, from 2 min of sound"}}) {
    succeed(levels + kind);
    EXPECT_THAT(scratch.read("a.svg"), testing::AllOf(HasSubstr(words), HasSubstr("1 µPa")));
  }
  expect_error(levels + "time --bands octave", 2, "choose one with --freq");
  expect_error("hopscope levels site --plot time -o a.png", 2, "add --timeline");
  expect_error("hopscope levels site -o a.png", 2, "needs --plot");
  expect_error("hopscope levels site --timeline --time 40:50 --plot time -o a.png", 2, "Nothing was recorded");
}

TEST_F(TimelineCommands, ClockTimesChooseTheRange) {
  const auto rows = json("hopscope measure site --timeline --from 2024-06-01T05:02:05 --to 05:02:10 --json");
  EXPECT_NEAR(rows[0]["peak_dbfs"].get<double>(), -30, 0.02);
  expect_error("hopscope measure site --timeline --from soon", 2, "--from");
}

TEST_F(TimelineCommands, SeveralTimelinesAreNamed) {
  scratch.write("site/" + timed_name("OTHER", 0), wav16(noise(100), 16000));
  EXPECT_THAT(shell("hopscope info site --timeline").err, HasSubstr("OTHER, 16 kHz"));
  EXPECT_EQ(json("hopscope info site --timeline --pick other --json")["sample_rate"], 16000);
}

TEST_F(TimelineCommands, ShardsShareOneCache) {
  succeed("hopscope index site --cache c --shard 1/2 & hopscope index site --cache c --shard 2/2; wait");
  EXPECT_THAT(succeed("hopscope index site --cache c"), HasSubstr("0 of 4 tiles made"));
  expect_error("hopscope index site --shard 3/2", 2, "--shard");
  expect_error("touch file && hopscope index site --cache file", 1, "cache");
}

TEST_F(TimelineCommands, ChannelsThatAreSummarisedTogetherAreAsEachAlone) {
  for (int index = 0; index < 9; ++index) {
    const std::string pcm = pcm_bytes(noise(2 * 8000 * 20, index + 1), 24);
    scratch.write("two/" + timed_name("B", 20 * index), riff(format_chunk(8000, 2, 24) + chunk("data", pcm)));
  }
  succeed("hopscope index two --cache together --channel 2 --shard 2/3");
  EXPECT_THAT(succeed("hopscope index two --cache together"), HasSubstr("15 of 18 tiles made"));
  for (const std::string channel : {"1", "2"}) {
    const std::string render = "hopscope render two --timeline --width 20 --height 50 --channel " + channel;
    succeed(render + " --cache together -o a.npy && " + render + " --cache alone -o b.npy");
    EXPECT_EQ(array("a.npy").values, array("b.npy").values);
  }
}

TEST_F(TimelineCommands, TheDailyLayoutHasARowADay) {
  scratch.write("site/" + timed_name("SM4", 86400 + 3600), wav16(samples_of(signal_of(sine(1000, -6, 2, 8000))), 8000));
  succeed("hopscope render site --timeline --layout daily --size 64 --freq 900:1100 --width 24 --height 2 -o d.npy");
  const auto levels = array("d.npy").values;
  EXPECT_NEAR(levels[5], -10, 0.1);
  EXPECT_NEAR(levels[24 + 6], -6, 0.1);
  succeed("hopscope render site --timeline --layout daily -o d.svg");
  EXPECT_THAT(scratch.read("d.svg"), HasSubstr("06:00"));
}

}  // namespace
}  // namespace hopscope::test
