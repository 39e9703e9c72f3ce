// A timeline adds no rules of its own: a label belongs to its file, in that file's time.

#include "engine/document/note_store.hpp"
#include "engine/document/tier_edits.hpp"
#include "engine/labels/tiers.hpp"
#include "tests/engine/document/writer.hpp"
#include "tests/engine/timeline/folder_test.hpp"
#include "tests/support/disk_spy.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;

/// Five seconds, a gap of five, and five more.
class TimelineLabels : public testing::Test, public Folder {
 protected:
  Input open_closed() const {
    InputSpec closed = spec();
    closed.timeline->closes_gaps = true;
    return open_any(closed);
  }
  static void add_label(Writer& writer, double start_s, double end_s, const std::string& text) {
    writer.document.apply(Edit::adding(random_label_id(), {.start_s = start_s, .end_s = end_s, .text = text}));
    writer.sync();
  }
  static std::pair<double, double> times_of(const Writer& writer, const std::string& text) {
    return {writer.entry(text).label->start_s, writer.entry(text).label->end_s};
  }

  const fs::path first = add(0, noise(40'000, 1));
  const fs::path second = add(10, noise(40'000, 2));
};

TEST_F(TimelineLabels, ClosingGapsMovesNoEndOffItsSound) {
  Writer kept(open());
  add_label(kept, 4, 11, "across");
  add_label(kept, 7, 11.5, "from the gap");

  Writer closed(open_closed());
  EXPECT_EQ(times_of(closed, "across"), std::pair(4.0, 6.0));
  EXPECT_EQ(times_of(closed, "from the gap"), std::pair(5.0, 6.5));
  closed.rename("from the gap", "renamed");
  closed.change("across", [](Label& label) { label.end_s = 7; });
  add_label(closed, 3, 5, "to the seam");

  kept.sync();
  EXPECT_EQ(times_of(kept, "renamed"), std::pair(7.0, 11.5));
  EXPECT_EQ(times_of(kept, "across"), std::pair(4.0, 12.0));
  EXPECT_EQ(times_of(kept, "to the seam"), std::pair(3.0, 5.0));
  EXPECT_THAT(Writer(second).texts(), ElementsAre("renamed"));
}

TEST_F(TimelineLabels, TiersKeepTheirOrderThoughSomeAreEmpty) {
  Writer writer(open());
  for (const char* name : {"words", "phones", "notes"}) {
    writer.document.apply(adding_tier(*writer.document.labels(), name, false));
    writer.sync();
  }
  for (const auto& [tier, start_s] : {std::pair{"phones", 11.0}, {"words", 1.0}}) {
    writer.document.apply(
        Edit::adding(random_label_id(), {.start_s = start_s, .end_s = start_s + 1, .extra = {{tier_column, tier}}}));
    writer.sync();
  }

  const auto names_in = [](const Writer& one) {
    std::vector<std::string> names;
    for (const Tier& tier : tiers_of(*one.document.labels())) names.push_back(tier.name);
    return names;
  };
  EXPECT_THAT(names_in(Writer(open())), ElementsAre("words", "phones", "notes"));
  EXPECT_THAT(names_in(Writer(second)), ElementsAre("words", "phones", "notes"));
  writer.document.apply(removing_tier(*writer.document.labels(), writer.document.labels()->columns.tiers.at(1)));
  writer.sync();
  EXPECT_THAT(names_in(Writer(open())), ElementsAre("words", "notes"));
}

TEST_F(TimelineLabels, TheyFollowAFileThatIsRenamed) {
  Writer writer(open());
  add_label(writer, 1, 2, "before");
  const fs::path renamed = files / "SM4_20240601_050000_owl.wav";
  fs::rename(first, renamed);
  add_label(writer, 3, 4, "after");
  EXPECT_THAT(Writer(open()).texts(), ElementsAre("before", "after"));
  EXPECT_TRUE(fs::exists(label_files.home_of(renamed)));
}

TEST_F(TimelineLabels, TroubleWithOneFileHoldsUpNoOther) {
  cache.write("hopscope", "a file where the data folder should be");
  fs::create_directory(label_files.home_of(first));
  Writer writer(open());
  add_label(writer, 1, 2, "stuck");
  add_label(writer, 11, 12, "free");
  EXPECT_THAT(Writer(second).texts(), ElementsAre("free"));
  EXPECT_THAT(writer.texts(), testing::UnorderedElementsAre("stuck", "free"));
  EXPECT_TRUE(writer.document.is_dirty());

  fs::remove(label_files.home_of(first));
  writer.sync();
  EXPECT_FALSE(writer.document.is_dirty());
  EXPECT_THAT(Writer(first).texts(), ElementsAre("stuck"));
}

TEST_F(TimelineLabels, EqualLabelsOfTwoFilesAreEditedApart) {
  for (const fs::path& file : {first, second})
    files.write(label_files.home_of(file.filename()),
                R"({"version": 1, "labels": [{"start_s": 1, "end_s": 2, "text": "twin"}]})");
  Writer writer(open());
  writer.document.apply(Edit::removing(*writer.document.labels(), writer.document.labels()->entries.at(1).id));
  writer.sync();
  EXPECT_THAT(Writer(first).texts(), ElementsAre("twin"));
  EXPECT_THAT(Writer(second).texts(), testing::IsEmpty());
}

TEST_F(TimelineLabels, NotesMergeWithWhatWasWrittenByHand) {
  NoteStore store(open());
  store.gather();
  files.write("hopscope-notes.json", R"({"version": 1, "why": "a slow clock", "options": {"clock-offset": 30}})");
  store.save(files.folder(), {{"calibration", "94"}});
  EXPECT_EQ(open().spec.calibration->offset_db, 94);
  EXPECT_EQ(open().info.start->text(), "2024-06-01T05:00:30");
  EXPECT_THAT(files.read("hopscope-notes.json"), testing::HasSubstr("a slow clock"));
}

TEST_F(TimelineLabels, NotesOnAReadOnlyCardHoldForItAloneAndGoHomeLater) {
  const WithoutPrivileges ordinary_user;
  fs::permissions(files.folder(), fs::perms::owner_write, fs::perm_options::remove);
  NoteStore(open()).save(files.folder(), {{"clock-offset", "60"}});
  NoteStore(open_any({second})).save(second, {{"calibration", "94"}});
  EXPECT_EQ(open_any({second}).info.start->text(), "2024-06-01T05:01:10");
  EXPECT_EQ(open().calibrations().at(90'000)->offset_db, 94);
  fs::permissions(files.folder(), fs::perms::owner_all);

  const Scratch other_card;
  for (const fs::path& file : {first, second}) other_card.write(file.filename(), wav16(noise(40'000, 7), rate_hz));
  EXPECT_EQ(open_any({other_card / second.filename()}).info.start->text(), "2024-06-01T05:00:10");

  NoteStore(open()).gather();
  const UserFolders of_another_machine;
  EXPECT_EQ(open_any({second}).info.start->text(), "2024-06-01T05:01:10");
  EXPECT_EQ(open_any({second}).spec.calibration->offset_db, 94);
}

}  // namespace
}  // namespace hopscope::test
