// What surrounds the picture: toolbars, fields, the empty window, lessons, and what comes back.

#include <QListWidget>
#include <QToolButton>

#include "tests/ui/window_test.hpp"
#include "ui/model/lessons.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Frame : public WindowTest {
 protected:
  void type_into(const QString& name, const QString& text) {
    auto* field = control<QDoubleSpinBox>(name);
    window().panels().reveal(*field);
    field->setFocus();
    field->selectAll();
    field->findChild<QLineEdit*>()->insert(text);
    key(Qt::Key_Return);
  }
};

TEST_F(Frame, TheEmptyWindowHasNoDeadControlsAndOffersRecentFiles) {
  open({tone_file()});
  key(QKeySequence("Ctrl+W"));
  for (const QWidget* widget : window().findChildren<QWidget*>())
    EXPECT_FALSE(widget->isVisible() && !widget->isEnabled()) << widget->metaObject()->className();
  EXPECT_FALSE(control<QSlider>("Size slider")->isVisible());

  window().close();
  start();
  auto* recent = control<QListWidget>("Recent files");
  QTest::mouseClick(recent->viewport(), Qt::LeftButton, {}, recent->visualItemRect(recent->item(0)).center());
  settle();
  EXPECT_EQ(state().side().input->spec.name(), "tone.wav");
  EXPECT_TRUE(control<QSlider>("Size slider")->isVisible());
  EXPECT_TRUE(control<QToolButton>("Play")->isVisible());
}

TEST_F(Frame, ToolsActSayTheirKeysAndFitAtAnyUsualWidth) {
  open(sine(40000, -6, 1, 250000));
  press_button("Compare");
  EXPECT_EQ(state().comparison, Comparison::beside);
  EXPECT_THAT(control<QToolButton>("Compare")->toolTip().toStdString(), testing::EndsWith("(C)"));
  press_button("Sharpest window");
  EXPECT_GT(state().side().analysis.size, 2048);

  press_button("Heterodyne");
  for (const int width : {1366, 1000, 1366}) {
    window().resize(width, 720);
    ASSERT_TRUE(wait_until([&] { return window().is_settled() && window().width() == width; }));
    for (const char* name : {"Open", "Label", "Play", "Speed", "Export", "Heterodyne frequency", "Sidebar",
                             "Size slider", "Automatic hop"}) {
      const QWidget* const widget = control<QWidget>(name);
      EXPECT_TRUE(wait_until([&] { return widget->visibleRegion() == widget->rect() && widget->width() >= 20; }))
          << name << width;
    }
  }
}

TEST_F(Frame, NoKeyHasTwoMeanings) {
  std::map<QKeySequence, QString> meanings;
  for (const QAction* action : window().findChildren<QAction*>()) {
    for (const QKeySequence& keys : action->shortcuts()) {
      const auto [earlier, is_new] = meanings.emplace(keys, action->text());
      EXPECT_TRUE(is_new) << earlier->second.toStdString() << ", and " << action->text().toStdString();
    }
  }
  EXPECT_GT(meanings.size(), 80);
}

TEST_F(Frame, ARightClickOffersWhatAppliesToThePicture) {
  open({tone_file()});
  drag(at(1, 1000), at(2, 6000));
  drag(at(1.5, 3000), at(1.5, 3000), Qt::RightButton);
  auto* menu = control<QMenu>("Picture menu");
  ASSERT_TRUE(menu->isVisible());
  const auto actions = menu->actions();
  const auto zoom = std::ranges::find(actions, "Zoom to the selection", &QAction::text);
  menu->setActiveAction(*zoom);
  QTest::keyClick(menu, Qt::Key_Return);
  settle();
  EXPECT_NEAR(view().start_s, 1, 0.02);
}

TEST_F(Frame, FieldsTakeUnitsAndHandTheKeysBack) {
  open(sine(3000, -6, 200));
  for (const auto& [name, text] : {std::pair{"End of the view", "2min"},
                                   {"Start of the view", "90s"},
                                   {"Highest frequency", "8kHz"},
                                   {"Lowest frequency", "2k"},
                                   {"Lowest level", "−77"},
                                   {"Size in samples", "1k"}}) {
    type_into(name, text);
  }
  EXPECT_EQ(view(), (Viewport{{90, 120, 2000, 8000}}));
  EXPECT_EQ(pictures().db_range().low, -77);
  key(Qt::Key_BracketRight);
  EXPECT_EQ(state().side().analysis.size, 2048);

  type_into("Start of the view", "150");
  EXPECT_EQ(view(), (Viewport{{150, 180, 2000, 8000}}));
  type_into("Start of the view", "soon");
  EXPECT_EQ(control<QDoubleSpinBox>("Start of the view")->value(), 150);

  control<QSlider>("Hop slider")->setFocus();
  key(Qt::Key_Left);
  EXPECT_EQ(state().side().analysis.hop, 256);
}

TEST_F(Frame, ALessonsSettingsEndWithItEvenAfterItsComparisonHas) {
  key(QKeySequence("Ctrl+D"));
  key(Qt::Key_C);
  ASSERT_EQ(state().side().analysis.size, 8192);
  open({scratch.write("clicks.wav",
                      wav16(samples_of(signal_of(SynthSpec{.clicks_per_second = 200, .duration_s = 1}))))});
  EXPECT_LE(state().side().analysis.size, 128);
  EXPECT_EQ(state().appearance, Appearance());
}

TEST_F(Frame, APresetHoldsForTheNextRecordingUntilTheAnalysisChanges) {
  open({tone_file()});
  key(Qt::Key_7);
  EXPECT_EQ(control<QToolButton>("Preset")->text(), "Phonetics");
  open({scratch.write("slow.wav", wav16(noise(16000), 16000))});
  EXPECT_EQ(state().side().analysis.size, 160);
  EXPECT_EQ(view().high_hz, 5000);
  open({scratch / "tone.wav"});
  EXPECT_EQ(state().side().analysis.size, 480);

  key(Qt::Key_BracketRight);
  EXPECT_EQ(control<QToolButton>("Preset")->text(), "Preset");
  key(Qt::Key_7);
  key(Qt::Key_0);
  EXPECT_EQ(view().high_hz, 24000);
  EXPECT_EQ(state().appearance, Appearance());
  EXPECT_GT(state().side().analysis.size, 2048);
}

TEST_F(Frame, ARecordingReopensAsItWasLeftUnlessOptionsSayOtherwiseOrItHasShrunk) {
  const auto path = tone_file();
  const Analysis analysis{{WindowType::blackman}, 700, 100};
  const Viewport zoomed{{2.5, 3, 1000, 5000}, Scale::mel};
  open({path});
  workspace().change(set_analysis, analysis);
  context().navigator.set_view(zoomed);
  open({tone_file("other.wav")});
  EXPECT_EQ(view().start_s, 0);

  for (const bool restarts : {false, true}) {
    if (restarts) start();
    open({path});
    EXPECT_EQ(state().side().analysis, analysis);
    EXPECT_EQ(view(), zoomed);
  }

  start();
  scratch.write("tone.wav", wav16(noise(48000)));
  open({path});
  EXPECT_EQ(view(), (Viewport{{0, 1, 0, 24000}}));
  EXPECT_EQ(banner(), "");

  start();
  window().opener().use_for_next_input({.words = {{"size", "64"}}});
  open({scratch / "other.wav"});
  EXPECT_EQ(state().side().analysis, Analysis{.size = 64});
}

TEST_F(Frame, TheDemoIsALessonInWhichEachSidePartsOnePair) {
  QTest::mouseClick(control<QPushButton>("Show the demo"), Qt::LeftButton);
  settle();
  EXPECT_THAT(control<QLabel>("What to try")->text().toStdString(), HasSubstr("Size slider"));
  const auto dip_db = [&](int side, QPointF one, QPointF other) {
    const Levels levels(*pictures().picture_for(side));
    const RowMap map{QRectF(0, 0, levels.width, levels.height), view()};
    const auto db = [&](QPointF at) {
      return levels.at(static_cast<int>(map.x_of(at.x())), static_cast<int>(map.y_of(at.y())));
    };
    return std::min(db(one), db(other)) - db((one + other) / 2);
  };
  EXPECT_GT(dip_db(0, {0.8, 3200}, {0.82, 3200}), 20);
  EXPECT_LT(dip_db(1, {0.8, 3200}, {0.82, 3200}), 1);
  EXPECT_LT(dip_db(0, {0.3, 3000}, {0.3, 3040}), 1);
  EXPECT_GT(dip_db(1, {0.3, 3000}, {0.3, 3040}), 20);

  for (std::size_t index = 1; index < lessons().size(); ++index) {
    control<QComboBox>("Lesson")->setFocus();
    key(Qt::Key_Down);
    EXPECT_EQ(lesson_in(state()), &lessons()[index]);
  }
  open({tone_file()});
  EXPECT_EQ(state().comparison, Comparison::off);
  EXPECT_EQ(state().appearance, Appearance());
  EXPECT_EQ(state().side().analysis.padded_size, 0);
  EXPECT_FALSE(control<QLabel>("What to try")->isVisible());
}

}  // namespace
}  // namespace hopscope::test
