#include <random>
#include <thread>

#include "engine/document/label_places.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/paths.hpp"
#include "tests/engine/document/writer.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/user_folders.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Store : public testing::Test {
 protected:
  std::vector<std::string> texts_in(const std::string& name) const {
    return texts_of(*parse_label_file(scratch.read(name), name).list);
  }
  fs::path waiting_file() const { return label_files.waiting_path_for(RecordingPlace(recording, {}).owner()); }
  void put_released_file(const fs::path& path) const {
    fs::create_directories(path.parent_path());
    fs::copy_file(HOPSCOPE_SOURCE_DIR "/tests/stored/0.1.0/labels.json", path);
  }

  Scratch scratch;
  UserFolders data;
  const fs::path recording = scratch.write("a.wav", "the first recording");
  const std::string home = "a.wav.hopscope-labels.json";
  const std::string released_text = "wren \"pré\" 鳥";
};

TEST_F(Store, WhatTheFirstReleaseWroteOpensWholeAndStaysSoThroughASave) {
  put_released_file(scratch / home);
  const std::string bytes = scratch.read(home);
  LabelSet expected{.labels = {{1.5, 2.25, 495.3, {}, released_text, 2, 4, {{"Notes", "faint"}}},
                               {0.1, 0.1, 3000, 3000},
                               {3, 3.5, {}, {}, "twice"},
                               {3, 3.5, {}, {}, "twice"}},
                    .text_column = "Species",
                    .extra_columns = {"Notes"}};
  Writer one(recording);
  Writer other(recording);
  EXPECT_EQ(one.document.labels()->to_set(), expected);
  EXPECT_EQ(scratch.read(home), bytes) << "Opening changes nothing.";

  // Both gave the labels the same ids, although the file has none.
  one.rename("twice", "once");
  one.sync();
  other.add_and_sync("new");
  expected.labels[2].text = "once";
  expected.labels.push_back(label_named("new"));
  EXPECT_EQ(Writer(recording).document.labels()->to_set(), expected);
  EXPECT_THAT(scratch.read(home), HasSubstr("\"version\": 3,"));
  EXPECT_EQ(one.warnings + other.warnings, "");
}

TEST_F(Store, EditsThatTheFirstReleaseLeftWaitingAreFoundAndMergedBack) {
  EXPECT_EQ(waiting_name_by_path("/data/dawn.wav"), "7e6b297c64ef8075.hopscope-labels.json");
  const fs::path by_path = data / "hopscope/labels" / waiting_name_by_path(path_text(recording));

  Writer(recording).add_and_sync("beside");
  put_released_file(by_path);
  const Writer writer(recording);
  EXPECT_THAT(texts_in(home), ElementsAre("beside", released_text, "", "twice", "twice"));
  EXPECT_THAT(writer.warnings, HasSubstr("merged into"));
  EXPECT_FALSE(fs::exists(by_path));
}

TEST_F(Store, TwoWritersKeepAndSeeEachOthersLabels) {
  Writer one(recording);
  Writer other(recording);
  EXPECT_EQ(scratch.count(), 1);
  EXPECT_FALSE(other.store->may_have_news());
  for (const char* text : {"a", "b", "c"}) one.add_and_sync(text);
  EXPECT_TRUE(other.store->may_have_news());
  other.add_and_sync("d");
  one.sync();
  for (const auto& texts : {one.texts(), other.texts(), texts_in(home)})
    EXPECT_THAT(texts, ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(scratch.count(), 2);
}

TEST_F(Store, ChangesToOneLabelCombineOrAreBothKept) {
  Writer one(recording);
  for (const char* text : {"moved", "renamed", "edited first", "removed first"}) one.add_and_sync(text);
  Writer other(recording);
  one.change("moved", [](Label& label) { label.end_s = 9; });
  other.rename("moved", "moved and named");
  one.rename("renamed", "wren");
  other.rename("renamed", "robin");
  one.rename("edited first", "kept 1");
  other.remove("edited first");
  one.remove("removed first");
  other.rename("removed first", "kept 2");
  one.sync();
  other.sync();
  EXPECT_THAT(texts_in(home), UnorderedElementsAre("moved and named", "wren", "robin", "kept 1", "kept 2"));
  EXPECT_EQ(other.entry("moved and named").label->end_s, 9);
  EXPECT_EQ(other.conflicts, 3);
}

TEST_F(Store, UndoTakesBackOnlyOnesOwnWork) {
  Writer one(recording);
  Writer other(recording);
  for (const char* text : {"mine", "shared"}) one.add_and_sync(text);
  other.add_and_sync("theirs");
  other.rename("shared", "now theirs");
  other.sync();
  one.sync();
  EXPECT_EQ(one.document.undo(), 1);
  EXPECT_EQ(one.document.undo(), 0);
  one.sync();
  EXPECT_THAT(texts_in(home), ElementsAre("now theirs", "theirs"));
}

TEST_F(Store, ANewerFileIsNeverReplacedHoweverOftenItIsOpened) {
  for (const std::string newer :
       {R"({"version": 4, "labels": [{"span": [1, 2]}]})", R"({"labels": [7], "version": "4.0"})"}) {
    scratch.write(home, newer);
    fs::remove(waiting_file());
    Writer(recording).add_and_sync("first");
    Writer writer(recording);
    writer.add_and_sync("second");
    EXPECT_EQ(scratch.read(home), newer);
    EXPECT_THAT(Writer(recording).texts(), ElementsAre("first", "second"));
    EXPECT_THAT(writer.warnings, HasSubstr("newer Hopscope"));
    EXPECT_THAT(writer.warnings, HasSubstr(waiting_file().string()));
  }
}

TEST_F(Store, AFileThatWasUnreadableOnceGetsTheEditsBack) {
  const WithoutPrivileges ordinary_user;
  Writer(recording).add_and_sync("old");
  fs::permissions(scratch / home, fs::perms::owner_write);
  Writer(recording).add_and_sync("meanwhile");
  fs::permissions(scratch / home, fs::perms::owner_all);
  EXPECT_THAT(texts_in(home), ElementsAre("old"));

  Writer(recording).add_and_sync("later");
  EXPECT_THAT(texts_in(home), ElementsAre("old", "meanwhile", "later"));
  EXPECT_FALSE(fs::exists(waiting_file()));
}

TEST_F(Store, EditsInAReadOnlyFolderMergeBackWithRemovalsAndOthersWork) {
  const WithoutPrivileges ordinary_user;
  Writer owner(recording);
  for (const char* text : {"stays", "goes", "changes"}) owner.add_and_sync(text);
  fs::permissions(scratch.folder(), fs::perms::owner_write, fs::perm_options::remove);
  {
    Writer guest(recording);
    guest.remove("goes");
    guest.add_and_sync("added");
    EXPECT_EQ(guest.path, waiting_file());
    EXPECT_THAT(guest.warnings, HasSubstr("permission denied"));
  }
  {
    Writer guest(recording);
    guest.rename("changes", "changed");
    guest.sync();
    EXPECT_THAT(guest.texts(), ElementsAre("stays", "changed", "added"));
  }

  fs::permissions(scratch.folder(), fs::perms::owner_all);
  set_variable("XDG_DATA_HOME", data / "colleague");
  Writer(recording).add_and_sync("colleague's");
  data.use();
  EXPECT_THAT(Writer(recording).texts(), UnorderedElementsAre("stays", "changed", "added", "colleague's"));
  EXPECT_EQ(texts_in(home).size(), 4);
}

TEST_F(Store, WithNowhereToWriteTheEditsStayUnsaved) {
  fs::create_directory(scratch / home);
  data.write("hopscope", "a file where the folder should be");
  Writer writer(recording);
  EXPECT_THAT(message_of<FileError>([&] { writer.add_and_sync("a"); }), HasSubstr("it is a folder"));
  EXPECT_TRUE(writer.document.is_dirty());
  fs::remove(scratch / home);
  writer.sync();
  EXPECT_THAT(texts_in(home), ElementsAre("a"));
}

TEST_F(Store, AFileThatIsStillBeingCopiedIsLeftAloneAndReadOnceItIsWhole) {
  Writer(recording).add_and_sync("copied");
  const std::string whole = scratch.read(home);
  scratch.write(home, whole.substr(0, 40));
  Writer writer(recording);
  writer.add_and_sync("meanwhile");
  EXPECT_EQ(scratch.read(home), whole.substr(0, 40));
  EXPECT_THAT(writer.warnings, HasSubstr("being copied"));

  scratch.write(home, whole);
  ASSERT_TRUE(writer.store->may_have_news());
  writer.sync();
  EXPECT_THAT(texts_in(home), ElementsAre("copied", "meanwhile"));
  EXPECT_EQ(scratch.count(), 2);
}

TEST_F(Store, EditsOnAReadOnlyCardWaitForTheirOwnRecording) {
  const WithoutPrivileges ordinary_user;
  fs::permissions(scratch.folder(), fs::perms::owner_write, fs::perm_options::remove);
  Writer still_open(recording);
  still_open.add_and_sync("first card");
  fs::permissions(scratch.folder(), fs::perms::owner_all);

  scratch.write("a.wav", "another recording, and a longer one");
  EXPECT_THAT(Writer(recording).texts(), testing::IsEmpty());
  still_open.add_and_sync("first card again");
  EXPECT_EQ(scratch.count(), 1);

  EXPECT_THAT(Writer(scratch.write("archive/owl.wav", "the first recording")).texts(),
              ElementsAre("first card", "first card again"));
  EXPECT_EQ(texts_in("archive/owl.wav.hopscope-labels.json").size(), 2);
}

TEST_F(Store, RecordingsThatDifferInOneByteAreToldApart) {
  const WithoutPrivileges ordinary_user;
  std::string sound(500'000, '\0');
  scratch.write("a.wav", sound);
  fs::permissions(scratch.folder(), fs::perms::owner_write, fs::perm_options::remove);
  Writer(recording).add_and_sync("silent card");
  fs::permissions(scratch.folder(), fs::perms::owner_all);
  sound[30'000] = 1;
  EXPECT_THAT(Writer(scratch.write("a.wav", sound)).texts(), testing::IsEmpty());
}

TEST_F(Store, ARecordingThatGrowsKeepsItsLabels) {
  Writer writer(recording);
  std::ofstream(recording, std::ios::app) << ", which goes on";
  writer.add_and_sync("a");
  EXPECT_THAT(texts_in(home), ElementsAre("a"));
}

TEST_F(Store, LabelsFindARecordingThatWasRenamedOrMovedWhileClosed) {
  const fs::path copy = scratch.write("copy.wav", "the first recording");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // For the times of files, which are coarse.
  Writer(recording).add_and_sync("wren");
  fs::rename(recording, scratch / "b.wav");
  EXPECT_THAT(Writer(copy).texts(), testing::IsEmpty());
  EXPECT_THAT(Writer(scratch / "b.wav", LabelKeeper::Access::read_only).texts(), ElementsAre("wren"));
  {
    const UserFolders of_another_machine;
    EXPECT_THAT(Writer(scratch / "b.wav").texts(), ElementsAre("wren"));
    fs::create_directory(scratch / "sorted");
    fs::rename(scratch / "b.wav", scratch / "sorted/c.wav");
    EXPECT_THAT(Writer(scratch / "sorted/c.wav").texts(), ElementsAre("wren"));
  }
  EXPECT_THAT(texts_in("sorted/c.wav.hopscope-labels.json"), ElementsAre("wren"));
}

TEST_F(Store, LabelsFollowARenamedRecording) {
  need_linux("the new name of an open file, which Wine does not tell");
  Writer one(recording);
  Writer other(recording);
  one.add_and_sync("before");
  fs::create_directory(scratch / "sorted");
  fs::rename(recording, scratch / "sorted/b.wav");
  one.add_and_sync("after");
  EXPECT_THAT(texts_in("sorted/b.wav.hopscope-labels.json"), ElementsAre("before", "after"));
  EXPECT_FALSE(fs::exists(scratch / home));
  EXPECT_THAT(one.warnings, HasSubstr("sorted/b.wav.hopscope-labels.json"));
  other.sync();
  EXPECT_THAT(other.texts(), ElementsAre("before", "after"));
}

TEST_F(Store, LabelsStayWithANameThatAnEditorReuses) {
  Writer writer(recording);
  writer.add_and_sync("before");
  fs::rename(recording, scratch / "a.wav.bak");
  scratch.write("a.wav", "edited");
  writer.add_and_sync("after");
  EXPECT_EQ(writer.warnings, "");
  EXPECT_THAT(Writer(recording).texts(), ElementsAre("before", "after"));
}

TEST_F(Store, AReadOnlyOneLeavesNoTrace) {
  scratch.write(home, "damaged");
  Writer writer(recording, DocumentStore::Access::read_only);
  for (const char* text : {"a", "b"}) writer.add_and_sync(text);
  EXPECT_THAT(writer.texts(), ElementsAre("a", "b"));
  EXPECT_EQ(scratch.read(home), "damaged");
  EXPECT_EQ(scratch.count() + data.count(), 2);
}

TEST_F(Store, ASaveThatWaitsForALockCanBeStopped) {
  Writer writer(recording);
  writer.add("a");
  const FileLock held(scratch / home);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(writer.store->sync({}, *writer.document.labels(), stop.get_token()), Cancelled);
}

/// Every text is given once. It may vanish only if a writer who had it before its eyes removed or renamed it.
struct Ledger {
  std::set<std::string> given;
  std::set<std::string> taken_back;

  void note(const std::vector<std::string>& before, const std::vector<std::string>& after) {
    for (const std::string& text : after) {
      if (std::ranges::count(before, text) == 0) given.insert(text);
    }
    for (const std::string& text : before) {
      if (std::ranges::count(after, text) == 0) taken_back.insert(text);
    }
  }
};

void edit_at_random(Writer& writer, std::mt19937& random, const std::string& new_text, Ledger& ledger) {
  const std::vector<std::string> before = writer.texts();
  // Mostly among the last few, where the other writer is working too.
  const auto some_text = [&] { return before[before.size() - 1 - random() % std::min<std::size_t>(4, before.size())]; };
  switch (before.empty() ? 0 : random() % 8) {
    case 0:
    case 1:
    case 2: writer.add(new_text); break;
    case 3: writer.remove(some_text()); break;
    case 4: writer.rename(some_text(), new_text); break;
    case 5:
      writer.change(some_text(), [&](Label& label) { label.end_s += 1 + static_cast<double>(random() % 100); });
      break;
    case 6: writer.document.undo(); break;
    default: writer.document.redo();
  }
  ledger.note(before, writer.texts());
}

TEST_F(Store, TwoWritersEditAtRandomAndNothingIsLost) {
  for (const unsigned seed : {1, 2, 3, 4}) {
    const fs::path shared = scratch.write(std::to_string(seed) + ".wav", "");
    std::array<Writer, 2> writers{Writer(shared), Writer(shared)};
    std::array<Ledger, 2> ledgers;
    std::array<std::mt19937, 2> randoms{std::mt19937(seed), std::mt19937(seed + 100)};
    const auto step = [&](int who, int number) {
      edit_at_random(writers.at(who), randoms.at(who), std::to_string(who) + '-' + std::to_string(number),
                     ledgers.at(who));
      if (randoms.at(who)() % 3 == 0) writers.at(who).sync();
    };

    // First in an order that the seed decides, and then truly at once, which also tries the lock.
    constexpr int steps = 150;
    for (int number = 0; number < 2 * steps; ++number) step(static_cast<int>(randoms[0]() % 2), number);
    const auto race = [&](int who) {
      for (int number = 0; number < steps; ++number) step(who, 2 * steps + number);
    };
    std::jthread second(race, 1);
    race(0);
    second.join();
    for (const int who : {0, 1, 0}) writers.at(who).sync();

    const Writer newcomer(shared);
    std::vector<std::string> must_remain;
    for (const Ledger& ledger : ledgers) {
      std::ranges::copy_if(ledger.given, std::back_inserter(must_remain), [&](const std::string& text) {
        return !ledgers[0].taken_back.contains(text) && !ledgers[1].taken_back.contains(text);
      });
    }
    EXPECT_GT(must_remain.size(), 60);
    EXPECT_GT(writers[0].conflicts + writers[1].conflicts, 0) << "The writers never met.";
    for (const std::string& text : must_remain) EXPECT_THAT(newcomer.texts(), testing::Contains(text)) << seed;
    // Removals must get through too: only a conflict may bring a label back, or double it.
    const auto most_labels = ledgers[0].given.size() + ledgers[1].given.size();
    EXPECT_LT(newcomer.texts().size(), most_labels * 3 / 4);
    for (const Writer& writer : writers) {
      EXPECT_EQ(writer.document.labels()->to_set(), newcomer.document.labels()->to_set()) << seed;
      EXPECT_EQ(writer.warnings, "");
    }
  }
}

}  // namespace
}  // namespace hopscope::test
