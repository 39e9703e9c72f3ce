#include "tests/support/calls.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/search/score_slider.hpp"

namespace hopscope::test {
namespace {

class Reviewing : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    Soundscape scape(6, 16000);
    for (const int second : {1, 2, 3, 4}) scape.add({.start_s = 1.0 * second, .amplitude = 0.1 / second / second});
    open({scratch.write("calls.wav", wav16(scape.samples, 16000))});
  }
  SearchModel& search() { return models<SearchModels>().search; }
  Verdict verdict_at(int place) { return search().verdict_of(search().shown().at(place)); }
  void find() {
    workspace().change(select_box, Selection{Call::box_at(1), {}});
    key(QKeySequence("Ctrl+F"));
  }
};

TEST_F(Reviewing, KeysJudgeHitsAndTheReviewOutlastsTheRun) {
  find();
  ASSERT_EQ(search().shown().size(), 4);
  const double third_s = search().matches().at(search().shown().at(2)).box.start_s;
  EXPECT_NEAR(third_s, std::round(third_s), 0.01);
  for (const Qt::Key one : {Qt::Key_Y, Qt::Key_N, Qt::Key_Y}) key(one);
  ASSERT_EQ(labels().size(), 2);
  EXPECT_NEAR(labels()[1].start_s, third_s, 1e-6);
  key(QKeySequence("Ctrl+Z"));
  EXPECT_EQ(labels().size(), 1);
  key(Qt::Key_Return);
  EXPECT_NEAR(view().time_at(0.5), third_s + Call::length_s / 2, 0.01);

  control<QLineEdit>("Name of the hits")->setFocus();
  control<QLineEdit>("Name of the hits")->selectAll();
  QTest::keyClicks(QApplication::focusWidget(), "wren");
  key(Qt::Key_Return);
  EXPECT_EQ(labels().at(0).text, "call 1") << "Only later hits are so named.";

  start();
  open({scratch / "calls.wav"});
  ASSERT_EQ(search().stored_reviews().size(), 1);
  find();
  EXPECT_EQ(search().name(), "wren");
  EXPECT_EQ(verdict_at(0), Verdict::accepted);
  EXPECT_EQ(verdict_at(1), Verdict::rejected);
  EXPECT_EQ(verdict_at(2), Verdict::none);
}

TEST_F(Reviewing, TheThresholdNeedsNoNewSearch) {
  find();
  auto* slider = control<ScoreSlider>("Threshold");
  QTest::mouseClick(slider, Qt::LeftButton, {}, {slider->width() - 3, 5});
  EXPECT_FALSE(search().is_searching());
  EXPECT_EQ(search().shown().size(), 1);
  slider->setValue(slider->maximum() / 4);
  control<QComboBox>("Hits of each recording")->setCurrentText("Best 3 of each");
  EXPECT_EQ(search().marks().size(), 3);
}

TEST_F(Reviewing, TheDetectorPreviewsAndThenHandsOverItsHits) {
  workspace().change(select_box, Selection{Call::box_at(1), {}});
  key(QKeySequence("Ctrl+Shift+F"));
  EXPECT_EQ(search().marks().size(), 2);
  control<QDoubleSpinBox>("Above the background")->setValue(18);
  settle();
  EXPECT_EQ(search().marks().size(), 1);
  QTest::mouseClick(find_control<QPushButton>(*dialog(), "Detect in all"), Qt::LeftButton);
  settle();
  EXPECT_EQ(search().shown().size(), 1);
}

}  // namespace
}  // namespace hopscope::test
