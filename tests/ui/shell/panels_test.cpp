// The room that the picture gets, the sidebar and the drawer, layouts, and the command search.

#include <QDockWidget>
#include <QInputDialog>
#include <QTreeWidget>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {

class Arranging : public WindowTest {
 protected:
  Panels& panels() { return window().panels(); }

  /// With a title bar, this fills a screen of 1366 x 768.
  void fill_a_laptop() {
    window().resize(1366, 740);
    ASSERT_TRUE(wait_until([&] { return window().width() == 1366 && window().is_settled(); }));
  }
  double share_of_a_laptop() {
    const QSizeF picture = map_of().rect.size() / canvas().devicePixelRatioF();
    return picture.width() * picture.height() / (1366 * 768);
  }

  /// Returns the first command's name and key.
  QString search_for(const QString& words) {
    key(QKeySequence("Ctrl+Shift+P"));
    QTest::keyClicks(control<QLineEdit>("Command"), words);
    const QTreeWidgetItem& first = *control<QTreeWidget>("Commands")->topLevelItem(0);
    return (first.text(0) + ' ' + first.text(2)).trimmed();
  }
  void run_found() {
    QTest::keyClick(control<QLineEdit>("Command"), Qt::Key_Return);
    settle();
    if (dialog() == nullptr) activate(window());
  }
  void run_command(const QString& words) {
    search_for(words);
    run_found();
  }
};

TEST_F(Arranging, ThePictureGetsMostOfALaptopsScreenAndNearlyHalfInAReview) {
  open({tone_file()});
  fill_a_laptop();
  EXPECT_GE(share_of_a_laptop(), 0.60);

  key(Qt::Key_F9);
  drag(at(1, 2000), at(1.2, 4000));
  click_on_card("Find");
  ASSERT_TRUE(panels().is_showing("hits"));
  EXPECT_TRUE(wait_until([&] { return share_of_a_laptop() >= 0.45; })) << share_of_a_laptop();
  EXPECT_TRUE(control<QSlider>("Size slider")->isVisible());
}

TEST_F(Arranging, OnASmallScreenTheSidebarMakesWayForTheDrawerAndComesBack) {
  open({tone_file()});
  key(QKeySequence("Ctrl+4"));
  EXPECT_TRUE(panels().is_showing("selection"));
  press_button("Spectrum tab");
  EXPECT_FALSE(panels().has_sidebar());
  key(QKeySequence("Ctrl+5"));
  EXPECT_TRUE(panels().is_showing("labels"));
  EXPECT_FALSE(panels().is_showing("spectrum"));

  control<QLineEdit>("Filter")->setFocus();
  press_button("Labels tab");
  EXPECT_TRUE(panels().is_showing("selection"));
  EXPECT_TRUE(canvas().hasFocus());
}

TEST_F(Arranging, ControlsShowOnlyWhereTheyApply) {
  const auto in_sight = [&] {
    QStringList names;
    for (const char* name : {"Heterodyne", "Channel", "Link axes", "Close gaps", "Days tab", "Hits tab", "Mute"}) {
      if (control<QWidget>(name)->isVisible()) names << name;
    }
    return names.join(", ").toStdString();
  };
  open({tone_file()});
  EXPECT_EQ(in_sight(), "");
  open({scratch.write("bat.wav", wav16(noise(50000), 250000, 2))});
  key(Qt::Key_C);
  key(Qt::Key_M);
  EXPECT_EQ(in_sight(), "Heterodyne, Channel, Link axes, Mute");
}

TEST_F(Arranging, TabReachesEveryControlInSightAndEachHasAName) {
  open({scratch.write("bat.wav", wav16(noise(50000), 250000, 2))});
  key(Qt::Key_C);
  for (const Panels::Entry& entry : panels().entries()) {
    panels().bring_out(entry.name);
    settle();
    std::set<QWidget*> reached;
    canvas().setFocus();
    while (reached.insert(QApplication::focusWidget()).second)
      QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);

    for (QWidget* const widget : window().findChildren<QWidget*>()) {
      const std::array kinds{"QAbstractButton", "QComboBox", "QSlider", "QAbstractSpinBox", "QLineEdit", "QTableView"};
      const bool is_control = std::ranges::any_of(kinds, [&](const char* kind) { return widget->inherits(kind); });
      const bool is_part = widget->objectName().startsWith("qt_") || widget->inherits("QTableCornerButton") ||
                           widget->parent()->inherits("QComboBox");
      if (!is_control || is_part || !widget->isVisible() || !widget->isEnabled()) continue;
      EXPECT_FALSE(widget->accessibleName().isEmpty()) << entry.name << ' ' << widget->metaObject()->className();
      EXPECT_TRUE(reached.contains(widget)) << entry.name << ' ' << widget->accessibleName().toStdString();
    }
  }
}

TEST_F(Arranging, TheSearchRunsActionsAndSetsSettingsThatAreOutOfSight) {
  open({tone_file()});
  const int size = state().side().analysis.size;
  EXPECT_EQ(search_for("halve size"), "Halve the size [");
  run_found();
  EXPECT_EQ(state().side().analysis.size, size / 2);

  run_command("reassigned");
  EXPECT_EQ(state().side().analysis.method, Method::reassigned);
  EXPECT_FALSE(panels().has_sidebar());
  run_command("tilt");
  EXPECT_TRUE(control<QDoubleSpinBox>("Tilt")->isVisible());
  EXPECT_EQ(window().focusWidget(), control<QDoubleSpinBox>("Tilt"));
  EXPECT_EQ(search_for("xyzzy"), "Nothing has these words.");
}

TEST_F(Arranging, TheSearchFindsAlignAlsoBeforeAComparison) {
  open({tone_file()});
  EXPECT_THAT(search_for("align").toStdString(), testing::StartsWith("Align A to B"));
  run_found();
  EXPECT_FALSE(state().aligned);
}

TEST_F(Arranging, ALayoutOfOnesOwnLastsFromRunToRun) {
  open({tone_file()});
  run_command("layout teaching");
  EXPECT_TRUE(panels().is_showing("inspector") && panels().is_showing("spectrum"));
  key(Qt::Key_V);
  run_command("save this layout");
  qobject_cast<QInputDialog*>(dialog())->setTextValue("Mine; a=b & c");
  dialog()->accept();
  activate(window());
  run_command("picture only layout");
  EXPECT_FALSE(panels().has_sidebar() || state().shows_waveform);

  window().close();
  start();
  open({scratch / "tone.wav"});
  EXPECT_EQ(search_for("mine;"), "Mine; a=b & c");
  run_found();
  EXPECT_TRUE(panels().is_showing("inspector") && panels().is_showing("spectrum") && state().shows_waveform);
}

TEST_F(Arranging, ThePanelsThatAnEarlierReleaseHadOpenAreOpenAgain) {
  QMainWindow earlier;
  for (const auto& [name, is_open] :
       {std::pair{"controls", false}, {"selection", true}, {"spectrum", false}, {"labels", true}}) {
    auto* const dock = new QDockWidget(&earlier);
    dock->setObjectName(name);
    earlier.addDockWidget(Qt::RightDockWidgetArea, dock);
    dock->setVisible(is_open);
  }
  program.reset();
  scratch.write("settings.json",
                R"({"version": 1, "window": {"docks": ")" + earlier.saveState(1).toBase64().toStdString() + R"("}})");
  start();
  open({tone_file()});
  EXPECT_TRUE(panels().is_showing("selection"));
  EXPECT_TRUE(panels().is_showing("labels"));

  program.reset();
  std::filesystem::copy_file(HOPSCOPE_SOURCE_DIR "/tests/stored/0.2.0/settings.json", scratch / "settings.json",
                             std::filesystem::copy_options::overwrite_existing);
  start();
  open({tone_file()});
  EXPECT_TRUE(panels().is_showing("picture"));
  EXPECT_TRUE(panels().is_showing("labels"));
}

}  // namespace
}  // namespace hopscope::test
