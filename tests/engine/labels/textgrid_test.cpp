#include <gmock/gmock.h>

#include "engine/document/document.hpp"
#include "engine/document/tier_edits.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/label_file.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

const std::string short_form = R"(File type = "ooTextFile short"
"TextGrid"
-0.5 3 <exists> 3 ! Three tiers, "of which" two have 1 name.
"IntervalTier" "words" -0.5 3 4
-0.5 -0 ""
0 1 ""
1 2.25 "say ""ɦi""
twice \o/"
2.25 3 ""
"TextTier" "words" -0.5 3 1
1.5 "H*"
"IntervalTier" "" -0.5 3 1
-0.5 3 ""
)";

LabelSet parsed(const std::string& text) {
  Warnings warnings;
  return parse_labels(text, "a.TextGrid", warnings);
}

TEST(TextGrids, EveryTierTimeAndTextComesBack) {
  const LabelSet set = parsed(short_form);
  EXPECT_THAT(set.tiers, ElementsAre(Tier{"words", "words", false, -0.5, 3}, Tier{"words (2)", "words", true, -0.5, 3},
                                     Tier{" (2)", "", false, -0.5, 3}));
  ASSERT_EQ(set.labels.size(), 3);
  EXPECT_EQ(set.labels[1].text, "say \"ɦi\"\ntwice \\o/");

  std::string stored;
  write_label_file({std::make_shared<const LabelList>(LabelList::of(set))},
                   [&](std::string_view piece) { stored += piece; });
  Warnings warnings;
  const std::string long_form = format_labels(parsed(stored), LabelFormat::textgrid, std::nullopt, warnings);
  EXPECT_THAT(long_form, HasSubstr("intervals: size = 4"));
  EXPECT_EQ(parsed(long_form), set);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST(TextGrids, AnAlignersRoundingMakesNoOverlapAndNoSliver) {
  const LabelSet set = parsed(R"("ooTextFile" "TextGrid" 10 13 <exists> 1 "IntervalTier" "phone" 10 13 3
10 11.0000001 "a" 11 11.9999995 "b" 12 13 "c")");
  Warnings warnings;
  EXPECT_THAT(format_labels(set, LabelFormat::textgrid, std::nullopt, warnings), HasSubstr("intervals: size = 3"));
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_EQ(set.labels.at(0).end_s, 11);
  EXPECT_EQ(set.labels.at(1).end_s, 12);
}

TEST(TextGrids, BoxesThatOverlapGoToFurtherTiers) {
  Warnings warnings;
  const LabelSet boxes{{{.start_s = 1, .end_s = 3, .low_hz = 100, .text = "a"},
                        {.start_s = 2, .end_s = 4, .text = "b"},
                        {.start_s = 5, .end_s = 5, .text = "c"}}};
  const LabelSet set = parsed(format_labels(boxes, LabelFormat::textgrid, std::nullopt, warnings));
  EXPECT_EQ(set.tiers.size(), 3);
  EXPECT_EQ(set.labels.size(), 3);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("frequencies"), HasSubstr("2 further tiers")));
}

TEST(TextGrids, WhatCannotBeReadIsNamed) {
  const auto problem = [](const std::string& text) { return message_of<FileError>([&] { parsed(text); }); };
  EXPECT_THAT(problem(short_form.substr(0, short_form.find("1.5"))), HasSubstr("on line 11, it ends before a time"));
  EXPECT_THAT(problem(std::string("ooBinaryFile\10TextGrid\0\0", 23)), HasSubstr("binary"));
  EXPECT_THAT(problem("\"Praat chronological TextGrid text file\"\n0 1"), HasSubstr("chronological"));
  for (std::size_t length = 40; length < short_form.size() - 2; ++length)
    EXPECT_THROW(parsed(short_form.substr(0, length)), FileError);
}

TEST(TierEdits, NeighboursShareTheirBoundary) {
  Document document;
  document.apply(adding_tier(*document.labels(), "words", false));
  const Tier tier = tiers_of(*document.labels()).at(0);
  const auto items = [&] { return items_of(*document.labels(), tier, 10); };
  for (const double seconds : {2.0, 5.0}) document.apply(adding_boundary(tier, items(), seconds));
  document.apply(naming_item(tier, items().at(0), "so"));
  document.apply(naming_item(tier, items().at(1), "on"));

  document.apply(moving_boundary(items(), 2, boundary_limit(items(), 2, 9, 0.5)));
  EXPECT_EQ(items().at(0).end_s, 4.5);
  EXPECT_EQ(items().at(1).start_s, 4.5);
  document.apply(removing_boundary(tier, items(), 4.5));
  ASSERT_EQ(items().size(), 2);
  EXPECT_EQ(items()[0].entry->label->text, "soon");

  document.apply(adding_tier(*document.labels(), "tones", true));
  document.apply(removing_tier(*document.labels(), tier));
  EXPECT_TRUE(document.labels()->entries.empty());
  document.undo();
  EXPECT_EQ(tiers_of(*document.labels()).at(0), tier);
  EXPECT_EQ(items().size(), 2);
}

}  // namespace
}  // namespace hopscope::test
