#include "tests/ui/window_test.hpp"
#include "ui/features/spectrum/spectrum_panel.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class SpectrumPanels : public WindowTest {
 protected:
  SpectrumView& panel() { return *control<SpectrumView>("Spectrum"); }
  const SpectrumPlot& plot() { return panel().plot(); }
  QPoint at_hz(double hz) {
    const QRect area = panel().area();
    return (QPointF(area.left() + plot().view.fraction_of_frequency(hz) * area.width(), area.center().y()) /
            panel().devicePixelRatioF())
        .toPoint();
  }
  std::string subject() { return control<QLabel>("What the spectrum is of")->text().toStdString(); }
};

TEST_F(SpectrumPanels, BothSidesAreOverlaidAndRead) {
  open(sine(3000, -6, 2));
  key(QKeySequence("Ctrl+2"));
  EXPECT_EQ(subject(), "Frame at 1.000 s");
  key(Qt::Key_C);
  open(sine(3000, -16, 2));
  EXPECT_THAT(subject(), HasSubstr("of A and B"));
  EXPECT_EQ(levels_text(plot(), 3000), "B −16.0   A −6.0 dBFS");

  workspace().change(select_box, Selection{{0.5, 1.5, 0, 24000}, {}});
  settle();
  EXPECT_THAT(subject(), HasSubstr("Selection, 0.500 to 1.500 s"));
  EXPECT_NEAR(plot().curves.front().spectrum.level_at(3000).value(), -16, 0.01);
}

TEST_F(SpectrumPanels, ItZoomsToTheContinuousSpectrumAndLeavesThePictureAlone) {
  open(sine(3011.71875, -6, 2));
  key(QKeySequence("Ctrl+2"));
  EXPECT_NEAR(max_of(plot().curves.at(0).spectrum.levels_db), -7.42, 0.01) << "Halfway between two bins.";
  send_wheel(panel(), at_hz(3011), 15);
  settle();
  EXPECT_LT(plot().view.high_hz - plot().view.low_hz, 1000);
  EXPECT_EQ(view().high_hz, 24000);
  EXPECT_NEAR(max_of(plot().curves.at(0).spectrum.levels_db), -6, 0.01);
  EXPECT_NEAR(plot().curves.at(0).spectrum.tops(0, 24000).at(0).hz, 3011.72, 0.05);

  const double low_hz = plot().view.low_hz;
  send_drag(panel(), at_hz(3100), at_hz(3000));
  EXPECT_NEAR(plot().view.low_hz, low_hz + 100, 3);
  send_mouse(panel(), QEvent::MouseButtonDblClick, at_hz(3100), Qt::LeftButton);
  settle();
  EXPECT_EQ(plot().view.high_hz, 24000);
}

TEST_F(SpectrumPanels, ItKeepsItsOwnRangeAndAHeldCurveAndExports) {
  open(sine(3000, -6, 2));
  key(QKeySequence("Ctrl+2"));
  const DbRange colours = pictures().db_range();
  control<QDoubleSpinBox>("Spectrum's lowest level")->setValue(-40);
  EXPECT_EQ(plot().db_range().low, -40);
  EXPECT_EQ(pictures().db_range(), colours);

  QTest::mouseClick(control<QCheckBox>("Hold the spectrum"), Qt::LeftButton, {}, {6, 8});
  open(sine(3000, -20, 2));
  EXPECT_EQ(levels_text(plot(), 3000), "now −20.0   held −6.0 dBFS");

  for (const char* name : {"s.csv", "s.svg"}) {
    QTest::mouseClick(control<QPushButton>("Export the spectrum"), Qt::LeftButton);
    choose_file(scratch / name);
    settle();
  }
  EXPECT_THAT(scratch.read("s.csv"), HasSubstr("\n3000,-20.000,-20.000,1,dBFS\n"));
  EXPECT_THAT(scratch.read("s.svg"), testing::AllOf(HasSubstr(">held<"), HasSubstr("Frame at 1.000 s")));
}

}  // namespace
}  // namespace hopscope::test
