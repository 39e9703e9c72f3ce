// What the pointer, the side panel and the charts say.

#include <QCheckBox>
#include <QSlider>

#include "tests/ui/window_test.hpp"
#include "ui/widgets/chart.hpp"

namespace hopscope::test {
namespace {

class Reading : public WindowTest {
 protected:
  std::optional<Peak> peak_at(QPoint position) {
    send_mouse(canvas(), QEvent::MouseMove, position, Qt::NoButton);
    settle();
    return context().readings.at_pointer().value().peak;
  }
  QList<QPointF> curve_in(const QString& chart) {
    return qobject_cast<Chart*>(control<QWidget>(chart)->parentWidget())->curves().at(0).points;
  }
  bool says(const QString& words) {
    return std::ranges::any_of(window().findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->text().contains(words); });
  }
};

TEST_F(Reading, ThePointerSnapsToTheTruePeakAtAnyZoomButOnlyNearby) {
  open(sine(1000.37, -6.02, 5));
  for (const Viewport& zoom : {view(), Viewport{{2.4, 2.6, 900, 1100}}}) {
    context().navigator.set_view(zoom);
    const Peak peak = peak_at(at(2.5, 1000) + QPoint(0, 4)).value();
    EXPECT_EQ(peak_text(peak, {}, {}), "1000.37 Hz   −6.02 dBFS");
    EXPECT_EQ(peak_text(peak, {}, {.note_axis = true}), "1000.37 Hz   −6.02 dBFS   B5 +22¢");
    EXPECT_THAT(control<QLabel>("Readout")->text().toStdString(), testing::ContainsRegex("2\\.[45].* s .* Hz .* dBFS"));
  }
  EXPECT_FALSE(peak_at(at(2.5, 1000) + QPoint(0, 30)));
  EXPECT_FALSE(peak_at(at(2.5, 1080)));
}

TEST_F(Reading, ABatsSweepGetsOnlyTheDigitsThatMeanSomething) {
  window().opener().use_for_next_input({.words = {{"size", "256"}}});
  open(SynthSpec{{}, SynthSpec::Chirp{90000, 40000, -12}, -50, {}, 250000, 0.02});
  EXPECT_THAT(peak_text(peak_at(at(0.01, 65000)).value(), {}, {}).toStdString(),
              testing::MatchesRegex("6[45]\\.[0-9]{2} kHz   −1[0-9]\\.[0-9] dBFS"));
}

TEST_F(Reading, TheResolutionIsTheWindowsOwn) {
  open(sine(1000, -6, 1));
  // Noise bandwidths of 1.5 and 3.77 bins, and 2 NW.
  for (const auto& [analysis, words] :
       {std::pair{Analysis(), "35.2 Hz by 42.7 ms\nBins are 23.4 Hz apart"},
        {Analysis{.window = {WindowType::flattop}}, "88.4 Hz by"},
        {Analysis{.padded_size = 4096, .method = Method::multitaper}, "188 Hz by 42.7 ms\nBins are 11.7 Hz"}}) {
    workspace().change(set_analysis, analysis);
    EXPECT_TRUE(says(words)) << words;
  }
}

TEST_F(Reading, TheInspectorTakesTheHopShownAndCurvesLeaveTheirPlots) {
  open(SynthSpec{{{1000, -3}}, {}, {}, {}, 48000, 1});
  key(QKeySequence("Ctrl+3"));
  // The picture's hop is about 50 samples, at which a click loses nothing. At a quarter of the size it loses 1.4 dB.
  EXPECT_TRUE(says("at most 0.0 dB low"));
  EXPECT_LT(std::ranges::min(curve_in("Frequency response"), {}, &QPointF::y).y(), 0);

  workspace().change(set_analysis, Analysis{.window = {WindowType::flattop}, .hop = 1024});
  settle();
  EXPECT_GT(std::ranges::min(curve_in("Overlapped sum"), {}, &QPointF::y).y(), 0) << "Its axis goes below zero.";
}

TEST_F(Reading, TheInspectorOverlaysBothSidesOnAxesThatStayAndStandsBesideTheSpectrum) {
  open(sine(1000, -6, 1));
  key(QKeySequence("Ctrl+3"));
  workspace().change(set_analysis, Analysis{Window::of(WindowType::kaiser)});
  key(Qt::Key_C);
  const auto of_a = curve_in("Frequency response");

  auto* slider = control<QSlider>("Window parameter slider");
  slider->setValue(slider->minimum());
  settle();
  EXPECT_EQ(state().sides[1].analysis.window.parameter, 0);
  const auto& curves = qobject_cast<Chart*>(control<QWidget>("Frequency response")->parentWidget())->curves();
  ASSERT_EQ(curves.size(), 2U);
  EXPECT_EQ(curves[0].points, of_a);
  EXPECT_TRUE(says("−13.3 dB")) << "Kaiser's window at 0 is rectangular.";

  const auto is_seen = [&](const char* name) {
    const QWidget* widget = control<QWidget>(name);
    return widget->isVisible() && window().rect().contains(widget->mapTo(&window(), widget->rect().center()));
  };
  key(QKeySequence("Ctrl+2"));
  key(QKeySequence("Ctrl+3"));
  EXPECT_TRUE(wait_until([&] { return is_seen("Spectrum") && is_seen("Frequency response"); }));
}

TEST_F(Reading, ARefusalMakesWayForTheNextAndGoesWithTheNextChange) {
  open(sine(1000, -6, 1));
  context().messages.warn(QString("Still true."));
  workspace().change(set_size, 4);
  workspace().change(set_channel, ChannelChoice::parse("3"));
  EXPECT_EQ(std::ranges::count(banner(), '\n'), 1);
  workspace().change(set_size, 512);
  EXPECT_EQ(banner(), "Still true.");
  key(QKeySequence("Ctrl+W"));
  EXPECT_EQ(banner(), "");
}

TEST_F(Reading, SmoothingTiltAndThePhoneticsLookComeAndGo) {
  open(sine(1000, -6, 1));
  const auto request = [&] { return pictures().pictures().at(0).request; };
  EXPECT_EQ(request().interpolation, Interpolation::smooth);
  window().panels().reveal(*control<QCheckBox>("Smooth between bins"));
  press_button("Smooth between bins");
  control<QDoubleSpinBox>("Tilt")->setValue(3);
  settle();
  EXPECT_EQ(request().interpolation, Interpolation::none);
  EXPECT_EQ(request().tilt_db, 3);

  canvas().setFocus();
  for (const Qt::Key one : {Qt::Key_I, Qt::Key_7}) key(one);
  EXPECT_TRUE(control<QCheckBox>("Smooth between bins")->isChecked());
  EXPECT_EQ(request().analysis.size, 480);
  EXPECT_EQ(request().tilt_db, 6);
  EXPECT_EQ(pictures().db_range(), (DbRange{-75, -5}));
  key(Qt::Key_4);
  EXPECT_EQ(state().appearance, Appearance());
}

}  // namespace
}  // namespace hopscope::test
