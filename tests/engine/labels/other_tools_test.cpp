// Tables of other tools land on the right recording, in the right unit, with every row.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

/// "0.5-1 tier:text" for each label.
std::vector<std::string> summaries_of(const LabelSet& set) {
  std::vector<std::string> lines;
  for (const Label& label : set.labels) {
    const std::string tier = label.extra.contains(tier_column) ? label.extra.at(tier_column) + ":" : "";
    lines.push_back(fmt::format("{:g}-{:g} {}{}", label.start_s, label.end_s, tier, label.text));
  }
  return lines;
}

LabelSet table_of(std::string_view text, const LabelReading& reading = {}) {
  Warnings warnings;
  return parse_labels(text, "table.txt", warnings, reading);
}

LabelSet rows_for(const std::string& recording, std::string_view text) {
  Warnings warnings;
  return for_recording(table_of(text), "table.txt", recording, warnings);
}

constexpr std::string_view eaf_document = R"(<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">
<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="500"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="b"/>
<TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="said"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="c">
<ANNOTATION_VALUE>this &amp; thät</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="words"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="2" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>this</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="3" TIME_SLOT_REF1="b" TIME_SLOT_REF2="c">
<ANNOTATION_VALUE>that</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="gloss"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="4" ANNOTATION_REF="3">
<ANNOTATION_VALUE>DEM</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>)";

TEST(Elan, EveryKindOfAnnotationHasItsTime) {
  EXPECT_THAT(summaries_of(table_of(eaf_document)),
              testing::ElementsAre("1.5-3.5 said:this & thät", "1.5-2.5 words:this", "2.5-3.5 words:that",
                                   "2.5-3.5 gloss:DEM"));
  EXPECT_THAT(message_of<FileError>([] { table_of(eaf_document.substr(0, 700)); }),
              testing::HasSubstr("XML is damaged"));
}

TEST(Elan, TheTabExportReadsInEachOfItsLayouts) {
  for (const char* text : {"said\tA\t00:00:01.500\t1.5\t00:00:03.500\t3.5\t00:00:02.000\t2.0\thello\n",
                           "said\t\t1500\t3500\t2000\thello\n", "said\t00:00:01.500\t00:00:03.500\thello\n",
                           "Begin Time - msec\tEnd Time - msec\tDuration - msec\tsaid\n1500\t3500\t2000\thello\n"}) {
    EXPECT_THAT(summaries_of(table_of(text)), testing::ElementsAre("1.5-3.5 said:hello")) << text;
  }
}

TEST(OtherTools, WholeNumbersAreReadInTheirToolsUnit) {
  EXPECT_THAT(summaries_of(table_of("start\tend\ttext\n0\t2500\tHello\n2500\t6000\tthere\n")),
              testing::ElementsAre("0-2.5 Hello", "2.5-6 there"));
  EXPECT_THAT(summaries_of(table_of("48000,a\n120000,b\n", {.rate_hz = 48000, .duration_s = 10})),
              testing::ElementsAre("1-1 a", "2.5-2.5 b"));
  EXPECT_THAT(summaries_of(table_of("1\t2\ta\n3\t5\tb\n", {.rate_hz = 48000, .duration_s = 10})),
              testing::ElementsAre("1-2 a", "3-5 b"));
}

TEST(OtherTools, JoinedTablesKeepEveryRow) {
  const std::string header = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tAnnotation\n";
  const std::string text = header + "1\tSpectrogram 1\t1\t1\t2\ta\n" + header + "1\tSpectrogram 1\t1\t5\t6\tb\n";
  EXPECT_THAT(summaries_of(table_of(text)), testing::ElementsAre("1-2 a", "5-6 b"));
}

TEST(OtherTools, RowsGoOnlyToTheRecordingThatTheyName) {
  constexpr std::string_view two_sites = "file,start_s,end_s,label\nnorth/a.wav,1,2,owl\nsouth/a.wav,3,4,wren\n";
  EXPECT_THAT(summaries_of(rows_for("/survey/south/a.flac", two_sites)), testing::ElementsAre("3-4 wren"));
  EXPECT_THROW(rows_for("/elsewhere/a.wav", two_sites), FileError);
  EXPECT_THROW(rows_for("/survey/b.wav", "file,start_s,end_s,label\na.wav,1,2,owl\n"), OtherRecording);
}

TEST(OtherTools, ARavenTableOfManyFilesRunsOnFromFileToFile) {
  Warnings warnings;
  const LabelSet set = table_of("file,start_s,end_s,label\n/s/a.wav,1,2,owl\n/s/b.wav,3,4,wren\n");
  const std::string raven = format_labels(with_raven_places(set, {{"/s/a.wav", 60}, {"/s/b.wav", 60}}),
                                          LabelFormat::raven, FrequencyAxis::of_real(16000), warnings);
  EXPECT_THAT(raven, testing::AllOf(testing::HasSubstr("Begin Path"), testing::HasSubstr("\t63")));
  EXPECT_THAT(summaries_of(rows_for("/s/b.wav", raven)), testing::ElementsAre("3-4 wren"));
}

}  // namespace
}  // namespace hopscope::test
