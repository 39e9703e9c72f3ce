// What release 0.2.0 stored opens whole. tests/stored/README.md says how each file was made.

#include "engine/base/hash.hpp"
#include "engine/document/label_places.hpp"
#include "engine/platform/paths.hpp"
#include "engine/search/review.hpp"
#include "engine/settings/preferences.hpp"
#include "tests/engine/document/writer.hpp"
#include "tests/engine/timeline/folder_test.hpp"
#include "tests/support/disk_spy.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;

class ReleasedFiles : public testing::Test, public Folder {
 protected:
  static fs::path released(const std::string& name) { return HOPSCOPE_SOURCE_DIR "/tests/stored/0.2.0/" + name; }

  fs::path recording(const std::string& name) {
    return files.write(name, wav16(noise(std::int64_t{6} * rate_hz, ++seed_), rate_hz));
  }
  void put(const std::string& name, const fs::path& path) const {
    std::string text = File::open(released(name)).read_all({});
    const std::string placeholder = "\"/data/";
    for (auto at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at + 1))
      text.replace(at, placeholder.size(), '"' + path_text(files.folder()) + '/');
    files.write(path, text);
  }
  fs::path put_review(const std::string& name, const fs::path& input) const {
    fs::path path = cache / fmt::format("hopscope/reviews/{:016x}/1.json", stable_hash(fs::canonical(input).string()));
    put(name, path);
    return path;
  }

  /// "accepted at 0.92", for each label.
  static std::vector<std::string> verdicts_in(const Writer& writer) {
    const LabelList& labels = *writer.document.labels();
    std::vector<std::string> verdicts;
    for (const auto& [id, label] : labels.entries) {
      EXPECT_EQ(label->search, labels.reviews.at(0).id);
      verdicts.push_back(fmt::format("{} at {:.2f}", name_of(label->verdict), label->start_s));
    }
    return verdicts;
  }

 private:
  unsigned seed_ = 0;
};

TEST_F(ReleasedFiles, AFilesReviewMovesBesideItWithEveryVerdict) {
  const fs::path file = recording("alone.wav");
  put("reviewed-file-labels.json", label_files.home_of(file));
  const fs::path old = put_review("reviewed-file-review.json", file);
  const std::vector<std::string> expected{"accepted at 0.92", "accepted at 2.92", "rejected at 1.92"};
  {
    const FullDisk full;
    const Writer unable_to_save(file);
    EXPECT_EQ(verdicts_in(unable_to_save), expected);
  }
  EXPECT_EQ(verdicts_in(Writer(file, LabelKeeper::Access::read_only)), expected);
  EXPECT_TRUE(fs::exists(old)) << "It stays until the new one is safe.";

  EXPECT_EQ(verdicts_in(Writer(file)), expected);
  EXPECT_FALSE(fs::exists(old));
  const UserFolders of_another_machine;
  const Writer colleague(file);
  EXPECT_EQ(verdicts_in(colleague), expected);
  const Review review = Review::from(colleague.document.labels()->reviews.at(0)).value();
  EXPECT_THAT(review.names, ElementsAre("call 1"));
  EXPECT_NEAR(review.examples.at(0).on(open_any({file})).value().start_s, 0.92256, 1e-5);
}

TEST_F(ReleasedFiles, AFoldersReviewIsSharedOutAmongItsFilesOnce) {
  const fs::path first = recording("site/A_20240601_050000.wav");
  const fs::path second = recording("site/A_20240601_050010.wav");
  put("reviewed-folder-labels.json", label_files.home_of(first));
  const fs::path old = put_review("reviewed-folder-review.json", files / "site");

  Writer alone(first);
  EXPECT_THAT(verdicts_in(alone), ElementsAre("accepted at 1.00", "rejected at 2.00"));
  EXPECT_TRUE(fs::exists(old)) << "It still has the other file's verdict.";
  alone.document.apply(Edit::removing(*alone.document.labels(), alone.document.labels()->entries.back().id));
  alone.sync();

  const Writer whole(open());
  EXPECT_THAT(verdicts_in(whole), ElementsAre("accepted at 1.00", "rejected at 14.00"));
  EXPECT_EQ(Review::from(whole.document.labels()->reviews.at(0)).value().detector->high_hz, 8000);
  EXPECT_FALSE(fs::exists(old));
}

TEST_F(ReleasedFiles, WaitingEditsAreTiedToTheirRecordingAndThenGoHome) {
  const WithoutPrivileges ordinary_user;
  const fs::path file = recording("card/REC001.wav");
  put("read-only-labels.json", label_files.home_of(file));
  put("read-only-waiting.json", label_files.waiting_folder() / waiting_name_by_path(path_text(file)));
  fs::permissions(files / "card", fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_THAT(Writer(file).texts(), ElementsAre("stays", "waited"));

  fs::permissions(files / "card", fs::perms::owner_all);
  fs::rename(files / "card", files / "archive");
  EXPECT_THAT(Writer(recording("card/REC001.wav")).texts(), testing::IsEmpty());
  EXPECT_THAT(Writer(files / "archive/REC001.wav").texts(), ElementsAre("stays", "waited"));
  EXPECT_TRUE(fs::is_empty(label_files.waiting_folder()));
}

TEST_F(ReleasedFiles, NotesTiersAndTrueTimesOpenAndOutlastASave) {
  const fs::path file = recording("bat.wav");
  put("expanded-labels.json", label_files.home_of(file));
  put("expanded-notes.json", note_files.home_of(file));
  const Input input = open_any({file});
  EXPECT_EQ(input.info.start->text() + input.info.start->offset_text(), "2024-06-01T22:00:00+01:00");
  EXPECT_EQ(input.recording->rate_hz(), 10 * rate_hz);

  Writer(input).add_and_sync("new");
  const Writer writer(input);
  EXPECT_EQ(writer.entry("pipistrelle").label->box({}),
            (Box{0.09225589225589224, 0.1259259259259259, 30881.45896656535, 43039.513677811556}));
  EXPECT_EQ(writer.document.labels()->columns.tiers.at(0).name, "words");
}

TEST_F(ReleasedFiles, SettingsOpenWhole) {
  put("settings.json", files / "settings.json");
  const Preferences preferences = Preferences::load(files / "settings.json");
  EXPECT_EQ(preferences.presets.at(0).name, "my bats");
  EXPECT_THAT(preferences.recent_files, ElementsAre(path_text(files / "bat.wav")));
  EXPECT_EQ(preferences.window.at("theme"), "dark");
}

}  // namespace
}  // namespace hopscope::test
