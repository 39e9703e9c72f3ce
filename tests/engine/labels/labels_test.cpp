#include <gmock/gmock.h>

#include <random>

#include "engine/base/limits.hpp"
#include "engine/labels/label_file.hpp"
#include "engine/labels/recording_rows.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

LabelSet parse(std::string_view text) {
  Warnings warnings;
  return parse_labels(text, "t.txt", warnings);
}

std::string format(const LabelSet& set, LabelFormat format) {
  Warnings warnings;
  return format_labels(set, format, std::nullopt, warnings);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

const std::string raven =
    "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tBegin File\tFile Offset "
    "(s)\tCall\n"
    "1\tWaveform 1\t1\t1.5\t2.25\t0\t24000\ta.wav\t1.5\n"
    "1\tSpectrogram 1\t1\t1.5\t2.25\t495.3\t3402.7\ta.wav\t1.5\tpré\n"
    "7\tSpectrogram 1\t2\t61.125\t62\t100\t200\tb.wav\t1.125\tup\n";

TEST(Labels, RavenRowsMergeAndUnknownColumnsSurvive) {
  const LabelSet set = parse(raven);
  ASSERT_EQ(set.labels.size(), 2);
  EXPECT_EQ(set.labels[0],
            (Label{1.5, 2.25, 495.3, 3402.7, "pré", 1, 1, {{"Begin File", "a.wav"}, {"File Offset (s)", "1.5"}}}));
  EXPECT_EQ(parse(format(set, LabelFormat::raven)), set);
  Warnings warnings;
  const LabelSet second = for_recording(set, "table.csv", "B.flac", warnings);
  EXPECT_EQ(second.labels.at(0).box({}), (Box{1.125, 2, 100, 200}));
  EXPECT_THAT(warnings.at(0), HasSubstr("1 of the table's labels belong to other files"));
  EXPECT_THAT(for_recording(set, "table.csv", "c.wav", warnings).labels, testing::IsEmpty());
}

TEST(Labels, ATableFromASpreadsheetReadsLikeTheCleanOne) {
  const auto latin = replaced(raven, "é", "\xE9");
  std::string utf16 = "\xFF\xFE";
  for (const char c : latin) utf16 += std::string{c, '\0'};
  for (const auto& variant :
       {"\xEF\xBB\xBF" + replaced(raven, "\n", "\r\n"), replaced(raven, "\n", "\r"), latin, utf16,
        replaced(raven, "\t", ","), replaced(replaced(replaced(raven, "\t", ";"), ".", ","), ",wav", ".wav"),
        "Survey, spring\t\t\n\n" + replaced(raven, "\n", "\t\t\n\t\t\n")}) {
    EXPECT_EQ(parse(variant), parse(raven)) << variant;
  }
  EXPECT_EQ(parse("0,5;1,25;a b\r\n\\;100,5;-1\r\n").labels, (std::vector<Label>{{0.5, 1.25, 100.5, {}, "a b"}}));
}

TEST(Labels, OtherToolsTablesRead) {
  const auto wren = [](double start_s, double end_s, std::optional<double> low_hz = {},
                       std::optional<double> high_hz = {}) {
    return std::tuple(start_s, end_s, low_hz, high_hz, std::string("wren"), 1);
  };
  for (const auto& [text, expected] : std::vector<std::pair<std::string, decltype(wren(0, 0))>>{
           {"\"sound.files\",\"selec\",\"start\",\"end\",\"bottom.freq\",\"top.freq\",\"species\"\na.wav,1,1,2,2.5,8,"
            "wren",
            wren(1, 2, 2500, 8000)},
           {"INDIR,FOLDER,IN FILE,CHANNEL,OFFSET,DURATION,TIME,AUTO ID*,Fmax,Fmin,MANUAL "
            "ID\nD:,n,a.wav,0,1,2,21:00:00,wren,80,45,",
            wren(1, 3, 45000, 80000)},
           {"Onset (ms);Offset (ms);Label\n1100;2300;wren", wren(1.1, 2.3)},
           {"start_sample,end_sample,sample_rate,label\n8000,12000,8000,wren", wren(1, 1.5)},
           {"FRAME,VALUE,DURATION,LABEL\n48000,0,24000,wren", wren(1, 1.5)},
           {"TIME,LABEL\n1.5,wren", wren(1.5, 1.5)},
           {"1.5,wren", wren(1.5, 1.5)},
           {"start,end,label\n1:30.5,1:02:03,wren", wren(90.5, 3723)},
           {"1:30\t1:31\twren", wren(90, 91)},
           {"  1.0   2.0  wren\r\n", wren(1, 2)}}) {
    Warnings warnings;
    const Label label = parse_labels(text, "t.csv", warnings, {.rate_hz = 48000}).labels.at(0);
    EXPECT_EQ(std::tuple(label.start_s, label.end_s, label.low_hz, label.high_hz, label.text, label.channel), expected)
        << text;
    EXPECT_THAT(warnings, testing::IsEmpty()) << text;
  }
}

TEST(Labels, AHeaderThatIsNotUnderstoodIsNamedAndItsColumnsCanBe) {
  for (const std::string text : {"Survey\nNr;von;bis;Art\n7;1500;2500;wren", "Art;von;bis\nwren;1500;2500"}) {
    EXPECT_THAT(message_of<UnknownColumns>([&] { parse(text); }), HasSubstr("von, bis"));
    Warnings warnings;
    const Label label = parse_labels(text, "t", warnings, {.column_names = {"", "start_ms", "end_ms"}}).labels.at(0);
    EXPECT_EQ(std::tuple(label.start_s, label.end_s, label.text), std::tuple(1.5, 2.5, "wren"));
  }
}

TEST(Labels, FoldersTellRecordingsOfOneNameApart) {
  const LabelSet set = parse(
      "start,end,label,filepath\n1,2,n,D:\\s\\north\\a.wav\n1,2,s,D:\\s\\south\\a.wav\n1,2,b,D:\\s\\south\\b.wav");
  Warnings warnings;
  EXPECT_EQ(for_recording(set, "table.csv", "/mnt/South/a.flac", warnings).labels.at(0).text, "s");
  EXPECT_EQ(for_recording(set, "table.csv", "/tmp/b.wav", warnings).labels.at(0).text, "b");
  EXPECT_THAT(for_recording(set, "table.csv", "/mnt/north/b.wav", warnings).labels, testing::IsEmpty());
  EXPECT_THAT(message_of<FileError>([&] { for_recording(set, "table.csv", "/tmp/a.wav", warnings); }),
              HasSubstr("several files named like"));
}

TEST(Labels, AudacityGetsQuotesAsTheyAre) {
  EXPECT_EQ(format({{{0, 1, {}, {}, R"("a "b", c")"}}}, LabelFormat::audacity), "0.000000\t1.000000\t\"a \"b\", c\"\n");
}

TEST(Labels, TextThatLooksLikeAHeaderIsStillText) {
  EXPECT_EQ(parse("1\t2\tsong,start,end\n").labels.at(0).text, "song,start,end");
}

TEST(Labels, ABadRowNamesItsLineAndCause) {
  for (const auto& [text, cause] : {std::pair{"1\t2\ta\n\nx\t3\tb\n", "line 3, the start 'x' is not a number"},
                                    {"1\tx\ta\n2\t3\tb\n", "line 1, the end"},
                                    {"start,end,channel\n1,2,-4\n", "line 2, the channel is -4"},
                                    {"start,duration\n1e308,1e308\n", "line 2, the end is too large"},
                                    {"2\t1\ta\n", "line 1, the end (1) comes before"},
                                    {"start,end\n\"1,234\",2000\n", "line 2, the start '1,234' could"},
                                    {"start,end,label\n1,2,a,b\n", "line 2, there are 4 cells"},
                                    {"start,end,label\n1,2,\"a\n", "line 2, a quotation"}}) {
    EXPECT_THAT(message_of<FileError>([bad = text] { parse(bad); }), HasSubstr(cause));
  }
}

TEST(Labels, TextStaysTextThroughEveryFormat) {
  EXPECT_THAT(format({{{0, 1, {}, {}, "=1+1"}}}, LabelFormat::csv), HasSubstr(",'=1+1\n"));
  const std::vector<std::string> pieces{"=", "'", "\"", ",", ";", "a", "-", "@", "鳥", "1", "\\", "a b", "|"};
  std::mt19937 random(9);
  for (int round = 0; round < 1500; ++round) {
    LabelSet set{{{0.1 * round, 200, {}, 0.3 * round + 1}, {1, 1, 5, 5}}};
    for (int piece = 0; piece < round % 7; ++piece) set.labels[piece % 2].text += pieces[random() % pieces.size()];
    auto text = format(set, static_cast<LabelFormat>(round % 3));
    auto back = parse(text).labels;
    for (Label& label : back) label.selection = 0;
    ASSERT_EQ(back, set.labels) << text;
    text[random() % text.size()] = static_cast<char>(random());
    ASSERT_NO_THROW(check_label_text(text)) << text;
  }
}

TEST(Labels, ATablePastALimitIsRefusedWithThatLimit) {
  const Scratch scratch;
  const auto huge = scratch.write("huge.txt", "1\t2\ta\n");
  std::filesystem::resize_file(huge, limits::max_label_table_bytes + 1);
  Warnings warnings;
  EXPECT_THAT(message_of<FileError>([&] { read_labels(huge, warnings); }), HasSubstr("limited to 64 MiB"));

  std::string wide = "start,end";
  for (int column = 0; column < 2001; ++column) wide += ",c" + std::to_string(column);
  for (int row = 0; row < 2000; ++row) wide += "\n1,2";
  EXPECT_THAT(message_of<FileError>([&] { parse(wide); }), HasSubstr("the limit is 4000000 such cells"));
  EXPECT_THAT(message_of<FileError>([&] { parse("1,2" + std::string(10000, ',') + "x"); }),
              HasSubstr("more than 10000 cells"));
}

TEST(LabelFiles, AnyLabelSurvivesWithItsId) {
  std::mt19937_64 random(12);
  const std::vector<std::string> pieces{"\"", "\\", "\n", std::string(1, '\0'), "鳥", "}", "a"};
  const auto any_number = [&] {
    return std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 200) - 150);
  };
  const auto any_text = [&] { return pieces[random() % pieces.size()] + pieces[random() % pieces.size()]; };
  LabelList list{.columns = {.text = any_text(), .extra = {any_text()}}};
  for (int count = 0; count < 2000; ++count) {
    const double start_s = any_number();
    const Label label{start_s, start_s + any_number(),    {}, any_number(), any_text(), 3,
                      1 << 30, {{any_text(), any_text()}}};
    list.entries.push_back({LabelId{random()}, std::make_shared<const Label>(label)});
  }

  std::string text;
  write_label_file({.list = std::make_shared<const LabelList>(list)}, [&](std::string_view piece) { text += piece; });
  const LabelList back = *parse_label_file(text, "").list;
  EXPECT_EQ(back.to_set(), list.to_set());
  EXPECT_TRUE(std::ranges::equal(back.entries, list.entries, {}, &LabelEntry::id, &LabelEntry::id));
}

}  // namespace
}  // namespace hopscope::test
