// Tables of samples. NumPy and SciPy write the arrays and MAT files for tests/python/test_measured.py.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "engine/opening/opening.hpp"
#include "engine/scan/level_scale.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MeasuredTables : public testing::Test {
 protected:
  using Line = std::function<std::string(int row)>;

  static std::string lines(int count, const Line& line) {
    std::string text;
    for (int row = 0; row < count; ++row) text += line(row);
    return text;
  }
  /// Never rises for long, has both signs, and passes 1.
  static double value(int row) { return (row * 37 % 101 - 50) / 8.0; }

  Input open(const std::string& text, std::optional<double> rate_hz = std::nullopt) const {
    return open_input({.path = scratch.write("data.csv", text), .overrides = {.rate_hz = rate_hz}});
  }
  std::string refusal(const std::string& text) const {
    return message_of<FileError>([&] { open(text); });
  }
  static std::vector<float> channel_of(const Input& input, int number = 1) {
    return samples_of(Signal::of(input.recording, Channel::numbered(number)));
  }
  static void expect_values(const Input& input, int count) {
    std::vector<float> expected(count);
    for (int row = 0; row < count; ++row) expected[row] = static_cast<float>(value(row));
    EXPECT_EQ(channel_of(input), expected);
  }

  Scratch scratch;
};

TEST_F(MeasuredTables, EveryLayoutGivesTheSameSamplesRateAndUnit) {
  const auto commas = [](std::string text) {
    std::ranges::replace(text, '.', ',');
    return text;
  };
  const Line plain = [](int row) { return fmt::format("{},{}\n", row / 500.0, value(row)); };
  const std::vector<std::pair<std::string, Line>> layouts{
      {"Time (s),Volts (V)\n", plain},
      {"\xEF\xBB\xBF\"t [s]\",\"Volts [V]\"\r\n",
       [](int row) { return fmt::format("\"{}\",\"{}\"\r\n", row / 500.0, value(row)); }},
      {"Model,XY-2\nPoints,200\n\nTime,Volts\n(ms),(V)\n\n",
       [](int row) { return fmt::format("{},{},\r", 2 * row - 100, value(row)); }},
      {"time （ms）,Volts（V）\n", [](int row) { return fmt::format("{}.5,{}\n", 2 * row, value(row)); }},
      {"Zeit / s;Volts / V\n",
       [&](int row) { return commas(fmt::format("{:.3f};{:.3f}\n", row / 500.0, value(row))); }},
      {"# time (s)   Volts (V)\n",
       [](int row) { return fmt::format("  {:.6e}   {:+.6e} \n", row / 500.0, value(row)); }},
      {"X,Volts,Start,Increment,\nSequence,V,-1e-3,2e-3,\n",
       [](int row) { return fmt::format("{},{},\n", row, value(row)); }},
      {"Samples\t200\nY_Unit_Label\tV\nDelta_X\t0.002\nEnd\nX_Value\tVolts\tComment\n",
       [](int row) { return fmt::format("\t{}{}\n", value(row), row == 3 ? "\ta remark" : ""); }},
      {"# Sample rate: 0.5 kHz\nVolts (V)\n", [&](int row) { return commas(fmt::format("{:.4f}\n", value(row))); }},
      {",time_ms,Volts (V),state\n", [](int row) { return fmt::format("{},{},{},ok\n", row, 2 * row, value(row)); }},
      {"timestamp,Volts (V)\n",
       [](int row) { return fmt::format("{},{}\n", 1'717'218'000'000'000'000 + row * 2'000'000LL, value(row)); }},
      {"Date,Time,Volts (V)\n",
       [](int row) { return fmt::format("31/05/2024,11:59:58.{:03} PM,{}\n", 2 * row, value(row)); }},
      {"clock,Volts (V)\n", [](int row) {
         return fmt::format("{}.{:03},{}\n", row < 100 ? "23:59:59" : "00:00:00", (800 + 2 * row) % 1000, value(row));
       }}};
  for (const auto& [heading, line] : layouts) {
    SCOPED_TRACE(heading);
    const Input input = open(heading + lines(200, line));
    EXPECT_EQ(input.recording->rate_hz(), 500);
    EXPECT_THAT(input.recording->titles(), ElementsAre(ChannelTitle{"Volts", "V"}));
    EXPECT_THAT(input.info.warnings, IsEmpty());
    expect_values(input, 200);
  }
  expect_values(open(lines(200, plain)), 200);
}

TEST_F(MeasuredTables, ATableOfManyPiecesLosesNoRow) {
  constexpr int rows = 200'000;
  const Input input = open(lines(rows, [](int row) { return fmt::format("{:.5f},{}\r\n", row / 25e3, value(row)); }));
  EXPECT_EQ(input.recording->rate_hz(), 25e3);
  expect_values(input, rows);
}

TEST_F(MeasuredTables, TimesWithFewDigitsAreStillEven) {
  for (const double rate_hz : {3.0, 256.0, 800.0, 977.0, 1024.0, 44100.0}) {
    SCOPED_TRACE(rate_hz);
    const Input input =
        open("t,x\n" + lines(60'000, [&](int row) { return fmt::format("{:.3f},{}\n", row / rate_hz, value(row)); }));
    EXPECT_NEAR(input.recording->rate_hz(), rate_hz, 1e-5 * rate_hz);
    EXPECT_FALSE(input.info.is_resampled);
    expect_values(input, 60'000);
  }
}

TEST_F(MeasuredTables, DroppedRowsAreGapsAndWhatFollowsKeepsItsTime) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<Range> gaps;
    for (int count = 0; count <= trial % 5; ++count) {
      const std::int64_t first = 400 * count + 20 + static_cast<int>(random() % 200);
      gaps.push_back({first, first + (trial % 2 == 0 ? 1 : 1 + static_cast<int>(random() % 150))});
    }
    const auto is_lost = [&](int row) {
      return std::ranges::any_of(gaps, [&](Range gap) { return row >= gap.begin && row < gap.end; });
    };
    const Input input = open("time (s),x\n" + lines(2100, [&](int row) {
                               if (is_lost(row)) return trial % 3 == 0 ? fmt::format("{:.2f},\n", row / 100.0) : "";
                               return fmt::format("{:.2f},{}\n", row / 100.0, value(row));
                             }));
    EXPECT_EQ(input.recording->rate_hz(), 100);
    EXPECT_EQ(input.recording->gaps()->all(), gaps);
    EXPECT_EQ(channel_of(input).at(2099), value(2099));
  }
}

TEST_F(MeasuredTables, UnevenTimesAreResampledAroundADropout) {
  const auto tone = [](double seconds) { return 3 * std::sin(2 * std::numbers::pi * 7 * seconds); };
  std::mt19937 random(2);
  std::uniform_real_distribution jitter(-0.003, 0.003);
  const Input input = open("time (s),x\n" + lines(3000, [&](int row) {
                             const double seconds = row / 100.0 + (row > 0 ? jitter(random) : 0);
                             return row / 100 == 12 ? "" : fmt::format("{:.6f},{:.7f}\n", seconds, tone(seconds));
                           }));
  const double rate_hz = input.recording->rate_hz();
  EXPECT_NEAR(rate_hz, 100, 0.05);
  EXPECT_TRUE(input.info.is_resampled);
  EXPECT_THAT(input.info.warnings, ElementsAre(HasSubstr("unevenly")));
  ASSERT_EQ(input.recording->gaps()->all().size(), 1);
  const Range gap = input.recording->gaps()->all().front();
  EXPECT_NEAR(gap.begin, 1200, 1);
  EXPECT_NEAR(gap.end, 1300, 1);

  // Straight lines between the rows would be 0.15 off.
  const std::vector<float> samples = channel_of(input);
  for (const Range part : {Range{5, gap.begin - 5}, Range{gap.end + 5, 2990}}) {
    for (auto at = part.begin; at < part.end; ++at) ASSERT_NEAR(samples[at], tone(double(at) / rate_hz), 0.005) << at;
  }
}

TEST_F(MeasuredTables, ACoarseClockGivesTheMeanRateAndTheStart) {
  const Input input = open("datetime,x\n" + lines(5000, [](int row) {
                             const int second = row / 100 + (row >= 3000 ? 4 : 0);
                             return fmt::format("2024-06-01T05:00:{:02}+02:00,{}\n", second, value(row));
                           }));
  EXPECT_EQ(input.recording->rate_hz(), 100);
  EXPECT_THAT(input.recording->gaps()->all(), ElementsAre(Range{3000, 3400}));
  EXPECT_EQ(input.info.start->text() + input.info.start->offset_text(), "2024-06-01T05:00:00+02:00");
}

TEST_F(MeasuredTables, ADateThatCouldBeTwoDaysGivesNoStart) {
  const auto on = [&](const char* date) {
    return open(lines(50, [&](int row) { return fmt::format("{} 10:00:{:02},{}\n", date, row, value(row)); }));
  };
  EXPECT_FALSE(on("03/04/2024").info.start);
  EXPECT_EQ(on("03/04/2024").recording->rate_hz(), 1);
  EXPECT_EQ(on("03/14/2024").info.start_text(), "2024-03-14T10:00:00");
  EXPECT_EQ(on("03.04.2024").info.start_text(), "2024-04-03T10:00:00");
}

TEST_F(MeasuredTables, NoRateIsEverAssumed) {
  const std::string bare = lines(100, [](int row) { return fmt::format("{}\n", value(row)); });
  const std::string ticks =
      "time,x\n" + lines(100, [](int row) { return fmt::format("{},{}\n", 10 * row, value(row)); });
  const std::string twice =
      "t (s),x\n" + lines(100, [](int row) { return fmt::format("{},{}\n", row % 50, value(row)); });
  EXPECT_THAT(refusal(bare), HasSubstr("does not say its sample rate"));
  EXPECT_THAT(refusal("rate,25\nx\n" + bare), HasSubstr("does not say its sample rate"));
  EXPECT_THAT(refusal(ticks), HasSubstr("unit of its time column"));
  EXPECT_THAT(
      refusal("time (beats),x\n" + lines(100, [](int row) { return fmt::format("{}.5,{}\n", 2 * row, value(row)); })),
      HasSubstr("unit of its time column"));
  EXPECT_THAT(refusal(twice), HasSubstr("backwards at row 51"));
  for (const std::string& text : {bare, ticks, twice}) {
    const Input input = open(text, 0.125);
    EXPECT_EQ(input.recording->rate_hz(), 0.125);
    expect_values(input, 100);
  }
}

TEST_F(MeasuredTables, WhatIsMendedIsSaid) {
  const Input input =
      open("t (s),a,b\n" +
           lines(100,
                 [](int row) {
                   if (row == 60) return fmt::format("t (s),a,b\n60,{},120\n", value(60));
                   return fmt::format("{},{},{}\n", row, value(row), row / 2 == 5 ? "NaN" : std::to_string(2 * row));
                 }) +
           "1");
  expect_values(input, 100);
  EXPECT_EQ(channel_of(input, 2).at(11), 22);
  EXPECT_THAT(input.info.warnings,
              ElementsAre(HasSubstr("1 line among the samples holds none"), HasSubstr("Channel b lacks 2 values")));
}

TEST_F(MeasuredTables, AFaultyFirstRowIsNotTakenForTheHeadings) {
  const std::string headings = "t (s),a (V),b (V)\n";
  const std::string later_rows = lines(99, [](int row) { return fmt::format("{},{},7\n", row + 1, value(row + 1)); });

  const Input lacks_value = open(headings + fmt::format("0,{},ERR\n", value(0)) + later_rows);
  expect_values(lacks_value, 100);
  EXPECT_EQ(lacks_value.recording->channel_named("b").number(), 2);
  EXPECT_THAT(lacks_value.info.warnings, ElementsAre(HasSubstr("Channel b lacks 1 value")));

  const Input lacks_time = open(headings + "boot,1.5,7\n" + later_rows);
  EXPECT_EQ(lacks_time.recording->length(), 99);
  EXPECT_EQ(lacks_time.recording->rate_hz(), 1);
  EXPECT_EQ(lacks_time.recording->channel_named("b").number(), 2);
}

TEST_F(MeasuredTables, AGarbledFirstTimeIsSaidAndCostsOnlyItsRow) {
  const std::string rows =
      lines(50, [](int row) { return fmt::format("2024-06-01 12:00:{:02},{}\n", row + 1, value(row)); });
  const Input input = open("time,level (V)\n2024-0?-01 12:00:00,1.5\n" + rows);
  expect_values(input, 50);
  EXPECT_EQ(input.recording->unit_of({}), "V");
  EXPECT_THAT(input.info.warnings, ElementsAre(HasSubstr("the first starts with '2024-0?-01")));
}

TEST_F(MeasuredTables, WhatCannotBeReadIsRefusedWithItsCause) {
  EXPECT_THAT(refusal("fs\t10\nx\ty\n" + lines(20, [](int row) { return fmt::format("1,{}00\t2\n", row % 9 + 1); })),
              HasSubstr("may group thousands"));
  EXPECT_THAT(refusal("fs=10\n" + lines(20, [](int row) { return fmt::format("{}e30\n", value(row)); })),
              HasSubstr("the limit is 1e+12"));
  EXPECT_THAT(refusal(lines(20, [](int) { return lines(300, [](int) { return "1.5,"; }) + '\n'; })),
              HasSubstr("the limit is 256 channels"));
  EXPECT_THAT(refusal(lines(20, [](int row) { return fmt::format("Chapter {} is about birds.\n", row); })),
              HasSubstr("it is text"));
}

TEST_F(MeasuredTables, ChannelsHaveNamesAndUnits) {
  const Input input = open("t (s),Force (N),Acceleration x (m/s^2),Acceleration y (m/s^2)\n" +
                           lines(50, [](int row) { return fmt::format("{0},{1},{1},{1}\n", row, value(row)); }));
  const Recording& recording = *input.recording;
  EXPECT_EQ(recording.channel_named("force").number(), 1);
  EXPECT_EQ(recording.channel_named("Acceleration y").number(), 3);
  EXPECT_THAT(message_of<UsageError>([&] { recording.channel_named("acc"); }), HasSubstr("2: Acceleration x"));
  EXPECT_THAT(message_of<UsageError>([&] { Signal::of(input.recording, Channel::mix()); }),
              HasSubstr("different units"));
  EXPECT_EQ((LevelScale{Unit::dbfs, nullptr, "N"}.label()), "dB re 1 N peak");
  EXPECT_EQ((LevelScale{Unit::psd, nullptr, "m/s^2"}.label()), "dB re 1 (m/s^2)²/Hz");
}

TEST_F(MeasuredTables, LabelsAreToldFromSamples) {
  const auto holds_samples = [&](const char* heading, const Line& line) {
    return measured::is_table_of_samples(scratch.write("dropped.csv", heading + lines(50, line)));
  };
  const Line samples = [](int row) { return fmt::format("{},{}\n", row, value(row)); };
  const Line spans = [](int row) { return fmt::format("{0}\t{0}.5\n", row); };
  EXPECT_TRUE(holds_samples("", samples));
  EXPECT_TRUE(holds_samples("time,x\n", samples));
  EXPECT_FALSE(holds_samples("onset,duration\n", samples));
  EXPECT_FALSE(holds_samples("", spans));
  EXPECT_FALSE(holds_samples("", [](int row) { return fmt::format("{0}\t{0}.5\twren\n", row); }));
}

TEST_F(MeasuredTables, DamagedFilesOpenSoundlyOrAreRefused) {
  std::string array = "\x93NUMPY\1" + std::string("\0\x40\0", 3) +
                      fmt::format("{:64}", "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 40), }");
  array += lines(160, [](int byte) { return std::string(1, static_cast<char>(byte * 37)); });
  const std::vector<std::string> seeds{
      array,
      "Rate,2 kHz\nt,a\n(ms),(V)\n" +
          lines(40, [](int row) { return fmt::format("{:.2f},{}\n", row * 1.37, value(row)); }),
      lines(40, [](int row) { return fmt::format("01/02/2024;10:00:{:02},5;{}\n", row, value(row)); })};
  constexpr std::string_view likely_bytes = "0123456789e-.,;:\t\n\" ()";
  std::mt19937 random(3);
  int opened = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string bytes = seeds[trial % seeds.size()];
    for (int change = trial % 7; change >= 0; --change) {
      const char byte = change == 3 ? static_cast<char>(random()) : likely_bytes[random() % likely_bytes.size()];
      bytes.replace(random() % bytes.size(), random() % 3, 1, byte);
    }
    opened += check_measured_file(scratch.write("damaged", bytes)) ? 1 : 0;
  }
  EXPECT_GT(opened, 300);
  EXPECT_LT(opened, 1400);
}

}  // namespace
}  // namespace hopscope::test
