// Start times, from names and comments.

#include <gmock/gmock.h>

#include <random>

#include "engine/audio/input.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {

std::string text_of(const std::optional<StartTime>& time) { return time ? time->text() + time->offset_text() : ""; }

const std::vector<std::pair<std::string, std::string>> names{
    {"S4U09523_20210621_205706.wav", "2021-06-21T20:57:06"},
    {"SM304290_0+1_20211001_044802_010.wav", "2021-10-01T04:48:02.01"},
    {"POND_0+1_20171121$143444.wav", "2017-11-21T14:34:44"},
    {"20240601_220000T.WAV", "2024-06-01T22:00:00"},
    {"5B07C752.WAV", "2018-05-25T08:20:34+00:00"},
    {"20180517_010348.5AFCD4F4.WAV", "2018-05-17T01:03:48"},
    {"67416073.210610033655.wav", "2021-06-10T03:36:55"},
    {"SwiftOne_20220719_000000_-0400.wav", "2022-07-19T00:00:00-04:00"},
    {"S20240815T091156.982648+1000_E20240815T091251.9+1000_-12.3+78.9.flac", "2024-08-15T09:11:56.982648+10:00"},
    {"dawn 2024-02-29 05.00.00.m4a", "2024-02-29T05:00:00"},
    {"a20181231_240000.wav", "2019-01-01T00:00:00"},
    {"a_2359-13012015.wav", "2015-01-13T23:59:00"},
    {"20240601_053000_UTC+2.wav", "2024-06-01T05:30:00+02:00"},
    {"Recording 2024-06-01 at 3.05.09 PM.m4a", "2024-06-01T15:05:09"},
    {"2024-06-01 12.05.09 AM.wav", "2024-06-01T00:05:09"},
    // Which is the month, a counter, no such day, half a zone, two times, and too many digits.
    {"a_2359-02012015.wav", ""},
    {"60000001.WAV", ""},
    {"20240601.wav", ""},
    {"20230229_050000.wav", ""},
    {"20131012_123456-9.wav", ""},
    {"20240601_050000_cut_20240702_101010.wav", ""},
    {"120240601_050000.wav", ""}};

TEST(StartTimes, ANameGivesItsTimeOrNone) {
  for (const auto& [name, expected] : names)
    EXPECT_EQ(text_of(time_in_name("/20200101_000000/" + name)), expected) << name;
}

TEST(StartTimes, AnyChangedNameGivesNoneOrOneThatReadsBack) {
  std::mt19937 random(15);
  for (int round = 0; round < 20000; ++round) {
    std::string name = names[random() % names.size()].first;
    name[random() % name.size()] = "0123456789+-_.TZ:"[random() % 17];
    ASSERT_NO_THROW(check_time_text(name)) << name;
  }
}

TEST(StartTimes, AudioMothsCommentHasItsZoneInManyForms) {
  for (const auto& [zone, expected] : {std::pair{"", ""},
                                       {" (UTC)", "+00:00"},
                                       {" (UTC-10)", "-10:00"},
                                       {" (UTC+5:30)", "+05:30"},
                                       {" (UTC+5: 0)", "+05:00"}}) {
    EXPECT_EQ(
        text_of(time_in_audiomoth_comment(std::string(R"({"c": "Recorded at 05:00:00 01\/06\/2024)") + zone + " by")),
        std::string("2024-06-01T05:00:00") + expected);
  }
}

TEST(StartTimes, TheMostTrustedSourceWins) {
  const Scratch scratch;
  const auto source_with = [&](const std::string& chunks) {
    const auto path =
        scratch.write("7.200101000000.wav", riff(format_chunk(8000, 1, 16) + chunks + chunk("data", "abcd")));
    const StartTime start = open_input({path}).info.start.value();
    return start.text().substr(0, 4) + ' ' + name_of(start.source);
  };
  std::string chunks;
  EXPECT_EQ(source_with(chunks), "2020 name");
  EXPECT_EQ(source_with(chunks += chunk("bext", std::string(602, '\0').replace(320, 18, "2021:01:0100-00-01"))),
            "2021 bext");
  scratch.write("7.200101000000.log.xml", R"(<WavFileHandler SamplingStartTimeUTC="2022-01-01T00:00:00"/>)");
  EXPECT_EQ(source_with(chunks), "2022 soundtrap");
  EXPECT_EQ(source_with(chunks += chunk("LIST", "INFO" + chunk("ICMT", "Recorded at 00:00:00 01/01/2023"))),
            "2023 audiomoth");
  EXPECT_EQ(source_with(chunks += chunk("guan", "Timestamp:  2024-01-01 00:00:00+0100")), "2024 guano");
}

}  // namespace
}  // namespace hopscope::test
