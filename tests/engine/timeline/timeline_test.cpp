#include "engine/document/timeline_store.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/timeline/clock_range.hpp"
#include "tests/engine/timeline/folder_test.hpp"

namespace hopscope::test {
namespace {
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Timelines : public testing::Test, public Folder {};

std::vector<std::string> names_on(const Input& input) {
  std::vector<std::string> names;
  for (const auto& segment : timeline_of(input)->segments()) names.emplace_back(segment.file.name());
  return names;
}

TEST_F(Timelines, EachFileLiesAtItsTime) {
  add(60, noise(16000, 2));
  add(0, noise(8000, 1));
  const Input input = open();
  EXPECT_EQ(input.info.start->text(), "2024-06-01T05:00:00");
  EXPECT_THAT(input.recording->gaps()->all(), ElementsAre(Range{8000, 480'000}));

  std::vector<float> expected = noise(8000, 1);
  expected.resize(480'000);
  std::ranges::copy(noise(16000, 2), std::back_inserter(expected));
  EXPECT_TRUE(samples_of(Signal::of(input.recording)) == expected);
}

TEST_F(Timelines, ClosedGapsKeepTheClock) {
  add(0, noise(8000));
  add(3600, noise(8000));
  InputSpec closed = spec();
  closed.timeline->closes_gaps = true;
  const Input input = open_any(closed);
  EXPECT_EQ(input.recording->duration_s(), 2);
  EXPECT_EQ(timeline_of(input)->clock_s(1.25), 3600.25);
  EXPECT_EQ(timeline_of(input)->seconds_at(3600.5), 1.5);
  EXPECT_EQ(clock_range(input, "06:00:00.25", std::nullopt), "1.25:2");
}

TEST_F(Timelines, FilesWithoutTimesFollowInNaturalOrder) {
  for (const char* name : {"take10.wav", "Take9.wav", "take2.wav"}) files.write(name, wav16(noise(100), rate_hz));
  const Input input = open();
  EXPECT_THAT(names_on(input), ElementsAre("take2.wav", "Take9.wav", "take10.wav"));
  EXPECT_EQ(input.recording->length(), 300);
  EXPECT_FALSE(input.info.start);
}

TEST_F(Timelines, NeighboursThatOverlapALittleJoin) {
  add(0, noise(8040));
  add(1, noise(8000));
  const Input input = open();
  EXPECT_EQ(input.recording->length(), 16040);
  EXPECT_TRUE(input.recording->gaps()->empty());
  EXPECT_THAT(input.info.warnings, testing::IsEmpty());
}

TEST_F(Timelines, RecordersRatesAndChannelCountsStayApart) {
  for (const int start_s : {0, 10, 20}) add(start_s, noise(100));
  for (const int start_s : {0, 10}) files.write(timed_name("OTHER", start_s), wav16(noise(100), rate_hz));
  files.write(timed_name("SM4", 30), wav16(noise(100), 2 * rate_hz));
  files.write(timed_name("SM4", 40), wav16(noise(100), rate_hz, 2));
  EXPECT_EQ(open_timelines(spec()).size(), 4);
  EXPECT_EQ(names_on(open()).size(), 3);

  InputSpec picked = spec();
  picked.timeline->pick = "other";
  EXPECT_EQ(names_on(open_any(picked)).size(), 2);
  picked.timeline->pick = "SM4";
  EXPECT_THAT(message_of<UsageError>([&] { open_any(picked); }), HasSubstr("2: OTHER, 8 kHz, 1 channel, 2 files"));
}

TEST_F(Timelines, BadFilesAreListedAndTheRestOpen) {
  add(0, noise(8000));
  const auto vanishing = add(1, noise(8000));
  add(2, noise(8000, 3));
  files.write(timed_name("SM4", 3), "");
  files.write(timed_name("SM4", 4), "This is no sound at all.");
  const Input input = open();
  EXPECT_EQ(timeline_of(input)->others().left_out.size(), 2);
  EXPECT_THAT(input.info.warnings, Contains(HasSubstr("050003")));

  std::filesystem::remove(vanishing);
  EXPECT_EQ(samples_of(Signal::of(input.recording)).back(), noise(8000, 3).back());
  EXPECT_THAT(input.recording->gaps()->all(), ElementsAre(Range{8000, 16000}));
  EXPECT_THAT(timeline_of(input)->later_problem(1), HasSubstr("050001"));
}

TEST_F(Timelines, FewFilesAreOpenAtOnce) {
  const auto descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  for (int index = 0; index < 200; ++index) add(index, noise(10));
  const auto before = descriptors();
  const Input input = open();
  samples_of(Signal::of(input.recording));
  EXPECT_LT(descriptors() - before, 60);
}

TEST_F(Timelines, LabelsStayWithTheirRecording) {
  const auto first = add(0, noise(16000));
  const auto second = add(60, noise(16000));
  const auto stored_with = [](const std::filesystem::path& path) {
    return DocumentStore({path}).sync({}, {}).labels->to_set().labels;
  };
  const Input input = open();
  TimelineStore store(input, LabelKeeper::Access::read_write);
  const Label wren{.start_s = 60.5, .end_s = 61, .text = "wren"};
  const auto saved = store.sync({}, LabelList::of({{wren}})).labels;
  EXPECT_THAT(stored_with(second), ElementsAre(Label{.start_s = 0.5, .end_s = 1, .text = "wren"}));
  EXPECT_THAT(TimelineStore(open(), LabelKeeper::Access::read_only).sync({}, {}).labels->to_set().labels,
              ElementsAre(wren));

  const LabelSet table = by_file(saved->to_set(), *timeline_of(input));
  EXPECT_EQ(table.labels.at(0).start_s, 0.5);
  Warnings warnings;
  EXPECT_EQ(for_timeline(table, "table.csv", *timeline_of(input), warnings).labels.at(0).start_s, 60.5);

  const Label moved{.start_s = 0.25, .end_s = 1, .text = "wren"};
  store.sync(*saved, replay(Edit::replacing(*saved, saved->entries.at(0).id, moved), *saved).list);
  EXPECT_THAT(stored_with(first), ElementsAre(moved));
  EXPECT_THAT(stored_with(second), testing::IsEmpty());
}

}  // namespace
}  // namespace hopscope::test
