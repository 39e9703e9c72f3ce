#include <fmt/core.h>

#include "engine/timeline/places.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/search/hit_grid.hpp"
#include "ui/features/survey/survey_feature.hpp"

namespace hopscope::test {
namespace {

/// Two recordings an hour apart. In each, a low and a high tone take turns, and a table calls them owl and wren.
class Survey : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    std::string table = "Start (s),End (s),Common name,Confidence,File\n";
    for (const char* name : {"20240601_050000.wav", "20240601_060000.wav"}) {
      SynthSpec sound{.noise_dbfs = -60, .rate_hz = 16000, .duration_s = 12};
      for (int call = 0; call < 10; ++call) {
        sound.bursts.push_back({call % 2 == 0 ? 1000.0 : 5000.0, call + 1.0, 0.2, -12});
        table += fmt::format("{0},{0}.2,{1},0.{2}5,{3}\n", call + 1, call % 2 == 0 ? "owl" : "wren", 9 - call, name);
      }
      scratch.write(std::string("site/") + name, wav16(samples_of(signal_of(sound)), 16000));
    }
    scratch.write("birdnet.csv", table);
    open_both();
  }

  ReviewModel& review() { return models<SurveyModels>().review; }
  void open_both() {
    open(InputSpec::of({scratch / "site"}));
    review().open(scratch / "birdnet.csv");
    settle();
    grid()->setFocus();
  }
  HitGrid* grid() { return control<HitGrid>("Rows of the table"); }
  std::string verdicts() {
    std::string letters;
    for (int place = 0; place < review().size(); ++place)
      letters += "-YN"[static_cast<int>(review().tile_at(place).verdict)];
    return letters.substr(0, letters.find_last_not_of('-') + 1);
  }
  void pick(const QString& name, int index) {
    control<QComboBox>(name)->setCurrentIndex(index);
    Q_EMIT control<QComboBox>(name)->activated(index);
    settle();
  }
  void trigger(const QString& text) {
    for (QAction* action : window().findChildren<QAction*>()) {
      if (action->text() == text) action->trigger();
    }
    settle();
  }
};

TEST_F(Survey, VerdictsOnATablesRowsLastAndAreExportedWithIt) {
  EXPECT_EQ(review().size(), 20);
  for (const char* keys : {"Y", "Shift+Right", "Shift+Right", "N", "Y"}) key(QKeySequence(keys));
  EXPECT_EQ(verdicts(), "YNNNY");
  key(QKeySequence::Undo);
  EXPECT_EQ(verdicts(), "YNNN");
  review().name_rows(std::array{review().shown()[4]}, "=dove");
  settle();
  EXPECT_EQ(labels().size(), 2);

  start();
  open_both();
  EXPECT_EQ(verdicts(), "YNNNY");
  EXPECT_EQ(review().place(), 5);
  press_button("Export the rows");
  choose_file(scratch / "out.csv");
  settle();
  EXPECT_THAT(scratch.read("out.csv"),
              testing::StartsWith("Start (s),End (s),Common name,Confidence,File,verdict,renamed_to\n"
                                  "1,1.2,owl,0.95,20240601_050000.wav,accepted,\n"
                                  "2,2.2,wren,0.85,20240601_050000.wav,rejected,\n"
                                  "3,3.2,owl,0.75,20240601_050000.wav,rejected,'=dove\n"
                                  "4,4.2,wren,0.65,20240601_050000.wav,,\n"));

  // The same verdicts hold for one of the files by itself.
  open({scratch / "site" / "20240601_060000.wav"});
  EXPECT_EQ(review().size(), 0);
  review().open(scratch / "birdnet.csv");
  settle();
  EXPECT_EQ(verdicts(), "NN");
}

TEST_F(Survey, APageIsJudgedAtOnceAndGivesAThreshold) {
  pick("Name in the table", 1);
  ASSERT_EQ(review().size(), 10);
  grid()->setFocus();
  key(QKeySequence::SelectAll);
  const std::size_t page = grid()->selected().size();
  EXPECT_GT(page, 4);
  key(Qt::Key_Y);
  EXPECT_EQ(verdicts(), std::string(page, 'Y'));
  EXPECT_TRUE(wait_until([&] { return control<QLabel>("Threshold for the precision")->text().startsWith("from 0."); }));
}

TEST_F(Survey, AClickOnACountGoesToItsCalls) {
  trigger("Count calls");
  pick("Name to count", 2);
  auto* const view = control<QWidget>("Counts");
  const int left_px = 80;
  const int width_px = view->width() - left_px - 76;
  QTest::mouseClick(view, Qt::LeftButton, {}, {left_px + width_px * 13 / 48, view->height() / 3});
  settle();
  ASSERT_EQ(review().size(), 5);
  EXPECT_EQ(review().tile_at(0).name, "wren");
  EXPECT_EQ(moment_text(*state().side().input, state().selection.value().box.start_s), "2024-06-01T06:00:02.000");
}

TEST_F(Survey, GroupsAreNamedMergedAndSplitInOneStep) {
  control<QDoubleSpinBox>("Number of groups")->setValue(2);
  trigger("Group calls");
  auto* const name = control<QLineEdit>("Name of the group");
  name->setFocus();
  QTest::keyClicks(name, "song");
  key(Qt::Key_Return);
  ASSERT_EQ(labels().size(), 10);
  for (const Label& label : labels()) EXPECT_EQ(std::lround(label.start_s - labels().front().start_s) % 2, 0);

  pick("Merge with", 0);
  EXPECT_EQ(labels().size(), 20);
  EXPECT_EQ(control<QComboBox>("Merge with")->count(), 0);
  press_button("Split");
  EXPECT_EQ(control<QComboBox>("Merge with")->count(), 1);
}

}  // namespace
}  // namespace hopscope::test
