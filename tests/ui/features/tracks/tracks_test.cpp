#include <QSlider>

#include "tests/ui/window_test.hpp"
#include "ui/features/tracks/track_feature.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Phonetics : public WindowTest {
 protected:
  const std::filesystem::path path =
      scratch.write("voice.wav", wav16(samples_of(signal_of(sine(220, -6, 4, 16000))), 16000));

  void type(const QString& text) { QTest::keyClicks(QApplication::focusWidget(), text); }
  std::string tier_text() {
    std::string text;
    for (const TierItem& item : items_of(*context().labels.labels(), context().tiers.tiers().at(0), 4))
      text += (item.entry != nullptr ? item.entry->label->text : "") + '|';
    return text;
  }
};

TEST_F(Phonetics, ThePointerAndTheSelectionReadATrackThatFollowsItsSlider) {
  open({path});
  key(QKeySequence("Shift+P"));
  drag(at(1, 1000), at(2, 3000));
  EXPECT_THAT(control<QLabel>("Readout")->text().toStdString(), HasSubstr("Pitch 220.0 Hz"));
  EXPECT_NEAR(models<TrackModels>().tracks.of_selection().at(0).stats.median, 220, 0.05);

  auto* slider = control<QSlider>("Pitch to slider");
  slider->setValue(slider->value() - 48);  // Two octaves, which leaves only the period's double.
  settle();
  EXPECT_NEAR(models<TrackModels>().tracks.of_selection().at(0).stats.median, 110, 0.25);
  key(QKeySequence("Shift+R"));
  EXPECT_EQ(pictures().layout().rows_of(Row::Kind::plot).size(), 1);
  EXPECT_THAT(figure_on_show().line("a.png"), HasSubstr("--show pitch"));
}

TEST_F(Phonetics, CurvesGiveWayToThePictureOnALowCanvas) {
  open({path});
  for (const char* keys : {"Shift+P", "Shift+I", "Shift+R"}) key(QKeySequence(keys));
  Scene scene = pictures().scene();
  scene.add_waveforms({});
  const FigureLayout layout = FigureLayout::of(scene, {900, 360}, Style::of(Theme::dark, 1), Framing::screen);
  ASSERT_EQ(layout.rows.size(), 4);
  EXPECT_GE(2 * layout.rows_of(Row::Kind::picture).front().rect.height(), layout.span().height());
}

TEST_F(Phonetics, ATierIsFilledInByKeyboardAndSaved) {
  open({path});
  context().tiers.add_tier("words", false);
  click(at(1, 1000));
  key(Qt::Key_Return);
  type("one");
  key(Qt::Key_Escape);
  for (int count = 0; count < 20; ++count) key(QKeySequence("Ctrl+Right"));
  key(Qt::Key_Return);
  type("two");
  key(Qt::Key_Return);
  type("three");
  key(Qt::Key_Escape);
  EXPECT_EQ(tier_text(), "one|two|three|");

  key(QKeySequence("Alt+Shift+Right"));
  EXPECT_NEAR(state().selection->box.start_s, 1.42, 0.01);
  key(QKeySequence("Alt+Backspace"));
  EXPECT_EQ(tier_text(), "one|twothree|");
  key(QKeySequence("Ctrl+Z"));
  const int y =
      qRound(pictures().layout().rows_of(Row::Kind::tier).at(0).rect.center().y() / canvas().devicePixelRatioF());
  drag({at(1, 0).x(), y}, {at(0.5, 0).x(), y});
  EXPECT_NEAR(labels().at(0).end_s, 0.5, 0.01);

  press(QKeySequence("Ctrl+Alt+S"));
  choose_file(scratch / "voice.TextGrid");
  settle();
  start();
  std::filesystem::remove(scratch / "voice.wav.hopscope-labels.json");
  open({path});
  QTest::mouseClick(control<QPushButton>("Open its tiers"), Qt::LeftButton);
  settle();
  EXPECT_EQ(tier_text(), "one|two|three|");
}

}  // namespace
}  // namespace hopscope::test
