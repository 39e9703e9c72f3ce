// Calibration, levels, and the label table.

#include <QClipboard>
#include <QCompleter>

#include "tests/support/csv.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/labels/label_table.hpp"
#include "ui/features/levels/levels_panel.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

class Publishing : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    open({tone_file()});
  }
  void push(QWidget& parent, const QString& name) {
    QTest::mouseClick(find_control<QPushButton>(parent, name), Qt::LeftButton);
    if (dialog() == nullptr) activate(window());
    settle();
  }
  LabelTable& table() { return *window().findChild<LabelTable*>(); }
  std::vector<std::string> column(int number) {
    std::vector<std::string> cells;
    for (int row = 0; row < table().model()->rowCount(); ++row)
      cells.push_back(table().model()->index(row, number).data().toString().toStdString());
    return cells;
  }
};

TEST_F(Publishing, ACalibratorsToneCalibratesWithoutAnFft) {
  drag(at(1, 1000), at(3, 6000));
  key(QKeySequence("Ctrl+0"));
  const auto frames = pictures().frames_transformed();
  press(QKeySequence("Shift+C"));
  ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; }));
  control<QComboBox>("Known")->setCurrentIndex(2);
  control<QLineEdit>("The tone's level (dB)")->setText("94");
  control<QLineEdit>("Calibration's name")->setText("pistonphone");
  push(*dialog(), "Apply");

  EXPECT_EQ(pictures().frames_transformed(), frames);
  EXPECT_NEAR(max_of(Levels(pictures().pictures().at(0)).column(300)), 94, 0.2);
  EXPECT_THAT(control<QLabel>("Readout")->text().toStdString(), HasSubstr("94.00 dB re 20 µPa"));
  EXPECT_NEAR(window().findChild<LevelsPanel*>()->plot().value().report.curves.at(0).points.at(50).db, 94, 0.05);

  start();
  open({scratch / "tone.wav"});
  EXPECT_NEAR(state().calibration()->offset_db, 94 + 9.01, 0.01);
  EXPECT_TRUE(context().preferences.get().calibrations.contains("pistonphone"));
}

TEST_F(Publishing, OneDragAndOneKeyMakeALabelAndOneUndoTakesItBack) {
  press(QKeySequence("Ctrl+Shift+B"));
  ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; }));
  control<QLineEdit>("Name 1")->setText("wren");
  push(*dialog(), "Keep");

  const Analysis before = state().side().analysis;
  drag(at(1, 1000), at(2, 6000));
  QTest::keyClick(&canvas(), '1');
  ASSERT_EQ(labels().size(), 1);
  EXPECT_EQ(labels()[0].text, "wren");
  EXPECT_EQ(state().side().analysis, before) << "The key is otherwise a preset's.";
  key(QKeySequence("Ctrl+Z"));
  EXPECT_EQ(labels().size(), 0);

  drag(at(1, 1000), at(2, 6000));
  key(QKeySequence("Ctrl+B"));
  const QCompleter* completer = qobject_cast<QLineEdit*>(QApplication::focusWidget())->completer();
  EXPECT_EQ(completer->model()->index(0, 0).data(), "wren");
}

TEST_F(Publishing, TheTableMeasuresSortsFiltersEditsAndCopies) {
  add_label(0.2, 0.7, "wren");
  add_label(1, 3, "owl");
  add_label(3.2, 3.4, "wren call");
  EXPECT_NE(table().model()->index(0, 0).data(Qt::DecorationRole),
            table().model()->index(1, 0).data(Qt::DecorationRole));
  window().findChild<QAction*>("duration_90_s")->trigger();
  settle();
  EXPECT_NEAR(std::stod(column(6).at(1)), 1.8, 0.01);
  table().sortByColumn(6, Qt::DescendingOrder);
  EXPECT_THAT(column(0), ElementsAre("owl", "wren", "wren call"));
  control<QLineEdit>("Filter")->setText("WREN");
  EXPECT_THAT(column(0), ElementsAre("wren", "wren call"));

  context().labelling.apply({.columns_after = {.extra = {"Quality"}}});
  table().selectAll();
  push(window(), "Edit rows");
  control<QComboBox>("Column")->setCurrentText("Quality");
  control<QLineEdit>("New value")->setText("good");
  push(*dialog(), "Change");
  EXPECT_EQ(labels()[2].extra["Quality"], "good");
  EXPECT_TRUE(labels()[1].extra.empty());
  push(window(), "Copy");
  EXPECT_EQ(QGuiApplication::clipboard()->text().count("\tgood\t"), 2);

  press(QKeySequence("Ctrl+M"));
  choose_file(scratch / "out.csv");
  settle();
  auto rows = csv_rows(scratch.read("out.csv"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0]["Quality"], "good");
  EXPECT_NEAR(std::stod(rows[1]["rms_db"]), -9.01, 0.01);

  key(QKeySequence("Ctrl+Z"));
  EXPECT_THAT(column(6), ElementsAre("", ""));
  key(Qt::Key_Delete);
  EXPECT_EQ(labels().size(), 1);
}

TEST_F(Publishing, TheLevelsPlotsFollowTheSelectionAndBecomeFigures) {
  key(QKeySequence("Ctrl+0"));
  LevelsPanel& panel = *window().findChild<LevelsPanel*>();
  drag(at(1, 1000), at(3, 6000));
  EXPECT_NEAR(panel.plot().value().report.recorded_s, 2, 0.02);
  for (const char* kind : {"Over time", "In bands", "Density"}) {
    control<QComboBox>("Plot")->setCurrentText(kind);
    settle();
    EXPECT_NEAR(panel.plot().value().report.bands.front().low_hz, 1000, 150) << kind;
    QTest::mouseClick(find_control<QPushButton>(panel, "Export"), Qt::LeftButton);
    choose_file(scratch / (std::string(kind) + ".svg"));
    settle();
    EXPECT_THAT(scratch.read(std::string(kind) + ".svg"), testing::AllOf(HasSubstr("Unweighted"), HasSubstr("FS")));
  }
}

TEST_F(Publishing, ABandOverTimeIsChosenByItsNominalName) {
  key(QKeySequence("Ctrl+0"));
  control<QComboBox>("Bands")->setCurrentText("Third octave");
  settle();
  auto* const bands = control<QComboBox>("Band over time");
  EXPECT_EQ(bands->currentText(), "1 kHz");
  for (const char* name : {"125 Hz", "315 Hz", "630 Hz", "12.5 kHz"}) EXPECT_GE(bands->findText(name), 0) << name;

  bands->setCurrentText("3.15 kHz");
  Q_EMIT bands->activated(bands->currentIndex());
  settle();
  EXPECT_NEAR(window().findChild<LevelsPanel*>()->plot().value().report.curves.front().overall_db, -9.01, 0.01);
}

TEST_F(Publishing, TheLevelsPanelExportsItsTable) {
  key(QKeySequence("Ctrl+0"));
  control<QComboBox>("Bands")->setCurrentText("Octave");
  control<QComboBox>("Interval")->setCurrentText("2 s");
  QTest::mouseClick(find_control<QPushButton>(*window().findChild<LevelsPanel*>(), "Export"), Qt::LeftButton);
  choose_file(scratch / "levels.csv");
  settle();
  auto rows = csv_rows(scratch.read("levels.csv"));
  ASSERT_EQ(rows.size(), 2 * 13);
  // The tone, of -6 dBFS at 3 kHz, lies in the octave around 4 kHz and in no other.
  for (auto& row : rows) {
    if (row["center_hz"].starts_with("3981")) {
      EXPECT_NEAR(std::stod(row["level_db"]), -9.01, 0.01);
    } else {
      EXPECT_LT(std::stod(row["level_db"]), -60) << row["center_hz"];
    }
  }
  EXPECT_EQ(std::stod(rows.back()["start_s"]), 2);
}

}  // namespace
}  // namespace hopscope::test
