#include "tests/app/command_test.hpp"
#include "tests/support/calls.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class SearchCommands : public CommandTest {
 protected:
  SearchCommands() {
    Soundscape first(4, 16000);
    first.add({.start_s = 1});
    first.add({.start_s = 3, .swings = 3});
    scratch.write(first_name, wav16(first.samples, 16000));
    Soundscape second(4, 16000, 2);
    second.add({.start_s = 2, .amplitude = 0.02});
    scratch.write("site/" + timed_name("SM4", 60), wav16(second.samples, 16000));
  }
  auto hits(const std::string& line) const {
    succeed(line + " -o hits.csv");
    return csv_rows(scratch.read("hits.csv"));
  }

  const std::string first_name = "site/" + timed_name("SM4", 0);
  const std::string like = " --like " + first_name + " --time 1:1.2 --freq 2k:6k";
};

TEST_F(SearchCommands, HitsComeBestFirstWithTheirFileAndTime) {
  for (const std::string way : {"", " --timeline"}) {
    auto rows = hits("hopscope find site" + way + like);
    ASSERT_EQ(rows.size(), 2);
    EXPECT_GT(std::stod(rows[0]["score"]), 0.999);
    EXPECT_THAT(rows[1]["file"], HasSubstr("050100.wav"));
    EXPECT_NEAR(std::stod(rows[1]["start_s"]), 2, 0.005);
    EXPECT_THAT(rows[1]["start_time"], HasSubstr("2024-06-01T05:01:0"));
  }
  EXPECT_EQ(hits("hopscope find site --top 5" + like).size(), 5);
  EXPECT_EQ(json("hopscope measure site --labels hits.csv --json").size(), 5);
}

TEST_F(SearchCommands, LabelsAreExamplesAndNameTheirHits) {
  scratch.write("examples.csv", "start_s,end_s,low_hz,high_hz,label\n1,1.2,2000,6000,slow\n3,3.2,2000,6000,fast\n");
  const std::string line = "hopscope find site --like " + first_name + " --labels examples.csv";
  auto rows = hits(line);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[2]["label"], "slow");
  EXPECT_EQ(hits(line + " --label fast").size(), 1);
  expect_error(line + " --label owl -o hits.csv", 2, "owl");
}

TEST_F(SearchCommands, ABadFileIsReportedAndTheRestAreSearched) {
  scratch.write("site/slow.wav", wav16(noise(4000), 4000));
  expect_error("hopscope find site -o hits.csv" + like, 1, "slow.wav': Its sample rate is too low");
  EXPECT_EQ(csv_rows(scratch.read("hits.csv")).size(), 2);
}

TEST_F(SearchCommands, EveryChannelIsSearchedAndOneSoundIsOneHit) {
  Soundscape left(4, 16000, 3);
  Soundscape right(4, 16000, 4);
  left.add({.start_s = 1});
  right.add({.start_s = 1, .amplitude = 0.02});
  right.add({.start_s = 3});
  std::vector<float> both;
  for (std::size_t n = 0; n < left.samples.size(); ++n) both.insert(both.end(), {left.samples[n], right.samples[n]});
  scratch.write("stereo.wav", wav16(both, 16000, 2));

  for (const std::string& line : {"hopscope find stereo.wav" + like,
                                  std::string("hopscope detect stereo.wav --freq 2k:6k --length 0.1:0.3 --snr 4")}) {
    std::map<long, std::string> channels;
    const auto rows = hits(line);
    for (const auto& row : rows) channels[std::lround(std::stod(row.at("start_s")))] = row.at("channel");
    EXPECT_EQ(rows.size(), 2) << line;
    EXPECT_THAT(channels, testing::ElementsAre(testing::Pair(1, "1"), testing::Pair(3, "2"))) << line;
  }
}

TEST_F(SearchCommands, EventsComeInOrderOfTime) {
  auto rows = hits("hopscope detect site --freq 2k:6k --length 0.1:0.3 --snr 6");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_NEAR(std::stod(rows[1]["start_s"]), 3, 0.02);
  expect_error("hopscope detect site -o hits.csv", 2, "--freq");
}

}  // namespace
}  // namespace hopscope::test
