// Verdicts, reviews and notes outlast what happens to their files, and an edit changes only what it points at.

#include <QMenu>

#include "engine/opening/opening.hpp"
#include "engine/search/review.hpp"
#include "tests/support/calls.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/folder.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/labels/label_table.hpp"
#include "ui/features/search/search_feature.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;

class KeptWork : public WindowTest {
 protected:
  /// With a call at each of its first four seconds.
  fs::path calls_file(const std::string& name, unsigned seed) const {
    Soundscape scape(6, 16000, seed);
    for (const int second : {1, 2, 3, 4})
      scape.add({.start_s = 1.0 * second, .amplitude = 0.2 / second, .speed = 1 + 0.01 * second});
    return scratch.write(name, wav16(scape.samples, 16000));
  }
  fs::path site_file(int index, const std::string& recorder = "A") const {
    return calls_file("site/" + timed_name(recorder, 10 * index), index + recorder.front());
  }
  void open_site() { open(InputSpec::of({scratch / "site"})); }

  static SearchModel& search_of(Program& one) { return one.context.of_features.find<SearchModels>()->search; }
  SearchModel& search() { return search_of(*program); }
  static Review detection(double longest_s = 0.5) {
    return {.detector =
                Detector{.low_hz = 2000, .high_hz = 6000, .snr_db = 6, .shortest_s = 0.1, .longest_s = longest_s}};
  }
  void detect(double longest_s = 0.5) {
    search().start(detection(longest_s));
    settle();
  }
  void resume() {
    ASSERT_FALSE(search().stored_reviews().empty());
    search().resume(search().stored_reviews().front().id);
    settle();
  }
  void type(const char* keys) {
    for (const char one : std::string_view(keys)) key(QKeySequence(QString(QChar(one))));
  }
  /// Y, N or a dot for each shown hit.
  std::string verdicts() {
    std::string marks;
    for (const int hit : search().shown()) marks += ".YN"[static_cast<int>(search().verdict_of(hit))];
    return marks;
  }
  void trigger(const QString& text) {
    const auto actions = window().findChildren<QAction*>();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    ASSERT_NE(found, actions.end());
    (*found)->trigger();
  }
};

TEST_F(KeptWork, AReviewFollowsItsRecordingAndItsFolder) {
  open({calls_file("site/a.wav", 1)});
  detect();
  type("YNYN");
  start();
  fs::rename(scratch / "site/a.wav", scratch / "site/b.wav");
  fs::rename(scratch / "site", scratch / "moved");
  fs::remove_all(scratch / "cache");
  open({scratch / "moved/b.wav"});
  resume();
  EXPECT_EQ(verdicts(), "YNYN");
  EXPECT_FALSE(fs::exists(scratch / "data/hopscope/reviews"));
}

TEST_F(KeptWork, EachFileKeepsItsVerdictsWhateverTheFolderHolds) {
  const fs::path first = site_file(0);
  const fs::path second = site_file(1);
  open_site();
  detect();
  type("NN");
  key(Qt::Key_End);
  type("N");
  open({second});
  resume();
  EXPECT_EQ(verdicts(), "...N");

  start();
  fs::rename(first, scratch / "out.wav");
  open_site();
  resume();
  key(Qt::Key_Home);
  type("Y");
  fs::rename(scratch / "out.wav", first);
  for (const int index : {0, 1, 2}) site_file(index, "B");
  open_site();
  detect();
  type("N");
  EXPECT_EQ(verdicts(), "N...........");

  InputSpec of_a = InputSpec::of({scratch / "site"});
  of_a.timeline->pick = "2";
  open(of_a);
  resume();
  EXPECT_EQ(verdicts(), "NN..Y..N");
}

TEST_F(KeptWork, TwoWindowsVerdictsMerge) {
  const fs::path file = calls_file("a.wav", 1);
  Program other(BackendChoice::cpu, {}, scratch / "other.json");
  other.context.loader.open({file});
  open({file});
  ASSERT_TRUE(wait_until([&] { return other.context.state().has_input() && !other.context.activities.is_busy(); }));
  search_of(other).start(detection());
  detect();
  ASSERT_TRUE(wait_until([&] { return !search_of(other).is_searching(); }));

  type("YNN");
  search_of(other).judge({3}, Verdict::accepted);
  EXPECT_TRUE(wait_until([&] { return verdicts() == "YNNY" && search_of(other).count_of(Verdict::rejected) == 2; }));
}

TEST_F(KeptWork, OnAFullDiskVerdictsAndNotesAreRetriedOrAskedAbout) {
  const fs::path file = calls_file("a.wav", 1);
  open({file});
  detect();
  {
    const FullDisk full;
    type("NNY");
    context().notes.save(*state().side().input, file, {{"calibration", "94"}});
    settle();
    window().close();
    answer("Some labels are not saved", "Discard");
    answer("Some notes are not saved", "Cancel");
    type("Y");
  }
  ASSERT_TRUE(wait_until(
      [&] { return !context().labels.document()->has_unsaved_edits() && !context().notes.has_unsaved_changes(); }));
  start();
  open({file});
  resume();
  EXPECT_EQ(verdicts(), "NNYY");
  EXPECT_EQ(state().side().input->spec.calibration->offset_db, 94);
}

TEST_F(KeptWork, UndoTakesBackOneVerdictAndSharesItsHistoryWithLabels) {
  open({calls_file("a.wav", 1)});
  detect();
  type("Y");
  detect(5);
  type("Y");
  ASSERT_EQ(labels().size(), 2);
  context().labelling.apply(Edit::adding(random_label_id(), {.start_s = 5, .end_s = 5.5, .text = "by hand"}));
  key(QKeySequence("Ctrl+Z"));
  EXPECT_EQ(verdicts(), "Y...");
  key(QKeySequence("Ctrl+Z"));
  EXPECT_EQ(verdicts(), "....");
  EXPECT_EQ(search().place(), 0);
  detect();
  EXPECT_EQ(verdicts(), "Y...");
  EXPECT_EQ(labels().size(), 1);
}

TEST_F(KeptWork, SoundsAtOneMomentHaveTheirOwnVerdictsAndNames) {
  SynthSpec both{.noise_dbfs = -60, .rate_hz = 16000, .duration_s = 4};
  for (const double start_s : {1.0, 3.0}) {
    for (const double hz : {1500.0, 6000.0}) both.bursts.push_back({hz, start_s, 0.1, -20});
  }
  open(both);
  const Input& input = *state().side().input;
  search().start(
      {.examples = {BoxInFile::of(input, {0.95, 1.15, 1000, 2000}), BoxInFile::of(input, {0.95, 1.15, 5500, 6500})},
       .names = {"low", "high"}});
  settle();
  ASSERT_EQ(verdicts(), "....");
  type("YN");
  EXPECT_EQ(verdicts(), "YN..");
  type("YY");
  ASSERT_EQ(labels().size(), 3);
  for (const Label& label : labels()) EXPECT_EQ(label.text, label.low_hz < 3000 ? "low" : "high");
}

TEST_F(KeptWork, AnExampleThatIsALabelGetsNoSecondOne) {
  open({calls_file("a.wav", 1)});
  workspace().change(select_box, Selection{Call::box_at(1), {}});
  context().labelling.name_selection("wren");
  key(QKeySequence("Ctrl+F"));
  type("YY");
  EXPECT_EQ(verdicts(), "YY..");
  EXPECT_EQ(labels().size(), 2);
}

TEST_F(KeptWork, RejectedHitsStayOutUnlessAskedFor) {
  open({calls_file("a.wav", 1)});
  detect();
  type("YNYN");
  EXPECT_EQ(search().marks().size(), 2);
  EXPECT_THAT(context().marks.hits(), testing::ElementsAreArray(search().marks()));
  const auto exported_rows = [&](const QString& action) {
    fs::remove(scratch / "out.csv");
    trigger(action);
    choose_file(scratch / "out.csv");
    settle();
    return csv_rows(scratch.read("out.csv"));
  };
  for (const char* action : {"Hits…", "Labels…", "All measurements of all labels…"})
    EXPECT_EQ(exported_rows(action).size(), 2) << action;

  trigger("Include rejected hits");
  for (const char* action : {"Labels…", "All measurements of all labels…"})
    EXPECT_EQ(exported_rows(action).at(1).at("verdict"), "rejected") << action;
}

TEST_F(KeptWork, AReviewResumesExactlyOnAnotherMachine) {
  site_file(0);
  const fs::path second = site_file(1);
  open_site();
  workspace().change(select_box, Selection{Call::box_at(1), {}});
  key(QKeySequence("Ctrl+F"));
  search().set_threshold(0.2F);
  type("YY");
  key(Qt::Key_End);
  type("N");
  const std::vector<Match> first_ranking = search().matches();
  search().search_again();
  settle();
  search().set_threshold(0.71F);
  key(Qt::Key_Right);
  key(Qt::Key_Right);
  const auto left =
      std::tuple(search().matches(), search().shown(), search().threshold(), search().place(), verdicts());
  ASSERT_NE(search().matches(), first_ranking);

  window().close();
  ASSERT_TRUE(wait_until([&] { return !window().isVisible(); }));
  fs::copy(scratch / "site", scratch / "elsewhere");
  qputenv("XDG_CACHE_HOME", (scratch / "other cache").c_str());
  start();
  open(InputSpec::of({scratch / "elsewhere"}));
  resume();
  EXPECT_TRUE(std::tuple(search().matches(), search().shown(), search().threshold(), search().place(), verdicts()) ==
              left);

  open({second});
  resume();
  EXPECT_FALSE(search().shown().empty()) << "The example's file is not needed.";
}

TEST_F(KeptWork, ALabelFileThatIsCopiedInSlowlyIsReadOnceItIsWhole) {
  const std::string name = "site/" + site_file(0).filename().string() + label_files.suffix;
  const std::string whole = R"({"version": 1, "labels": [{"start_s": 1, "end_s": 2, "text": "wren"}]})";
  site_file(1);
  open_site();
  scratch.write(name, whole.substr(0, 30));
  await_banner("being copied");
  scratch.write(name, whole);
  EXPECT_TRUE(wait_until([&] { return labels().size() == 1; }));
}

TEST_F(KeptWork, AFileThatComesBackIsTriedAgain) {
  const fs::path first = site_file(0);
  const fs::path second = site_file(1);
  const Input input = open_any(InputSpec::of({scratch / "site"}));
  fs::rename(first, scratch / "out.wav");
  ViewState next = state();
  show_input(next, 0, input, std::nullopt, 0);
  workspace().commit(next);
  Q_EMIT context().loader.opened(input, {}, 0);
  settle();
  const auto has_first_file = [&] { return state().side().recording()->gaps()->all().front().begin > 0; };
  ASSERT_FALSE(has_first_file());
  add_label(11, 12, "second");

  fs::rename(scratch / "out.wav", first);
  ASSERT_TRUE(wait_until(has_first_file));
  settle();
  add_label(1, 2, "first");
  for (const fs::path& file : {first, second}) EXPECT_TRUE(fs::exists(label_files.home_of(file)));
  for (int step = 0; step < 2; ++step) key(QKeySequence("Ctrl+Z"));
  EXPECT_TRUE(labels().empty()) << "Undo reaches back past the reopening.";
}

TEST_F(KeptWork, EditingInTheTableStaysInTheTable) {
  open({calls_file("a.wav", 1)});
  add_label(1, 2, "wren");
  add_label(3, 4, "owl");
  EXPECT_TRUE(canvas().hasFocus());
  context().labelling.apply({.columns_after = {.extra = {"Notes"}}});
  LabelTable& table = *window().findChild<LabelTable*>();
  table.setFocus();
  table.setCurrentIndex(table.rows().index(0, 6));
  for (const char* text : {"faint", "loud"}) {
    key(Qt::Key_F2);
    QTest::keyClicks(QApplication::focusWidget(), text);
    key(Qt::Key_Return);
    key(Qt::Key_Down);
  }
  EXPECT_EQ(labels().at(0).text, "wren");
  EXPECT_EQ(labels().at(0).extra.at("Notes"), "faint");
  EXPECT_EQ(labels().at(1).extra.at("Notes"), "loud");
}

}  // namespace
}  // namespace hopscope::test
