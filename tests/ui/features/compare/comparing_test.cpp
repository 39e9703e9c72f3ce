#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Comparing : public WindowTest {
 protected:
  InputSpec tone_at(double dbfs) const {
    return {scratch.write(std::to_string(-dbfs) + ".wav",
                          wav16(samples_of(signal_of(SynthSpec{{{3000, dbfs}}, {}, dbfs - 20, {}, 48000, 2}))))};
  }
  void compare(const InputSpec& a, const InputSpec& b) {
    window().opener().use_for_next_input({.words = {{"size", "2048"}}});
    open(a);
    key(Qt::Key_C);
    open(b);
  }
  std::string readout_at(double seconds, double hz, int picture) {
    send_mouse(canvas(), QEvent::MouseMove, at(seconds, hz, picture), Qt::NoButton);
    settle();
    return control<QLabel>("Readout")->text().toStdString();
  }
};

TEST_F(Comparing, EachSideKeepsItsSettingsAndFile) {
  open(mixture());
  key(Qt::Key_C);
  key(Qt::Key_BracketLeft);
  open({tone_file()});
  const auto both = pictures().pictures();
  ASSERT_EQ(both.size(), 2);
  EXPECT_EQ(both[0].request.analysis.size, 2048);
  EXPECT_EQ(both[1].request.analysis.size, 1024);
  EXPECT_EQ(both[1].request.signal.duration_s(), 4);
  EXPECT_EQ(both[0].request.view, both[1].request.view);
  for (const int size : {2048, 1024}) {
    key(Qt::Key_X);
    ASSERT_EQ(pictures().layout().rows.size(), 1);
    EXPECT_EQ(pictures().picture_for(0)->request.analysis.size, size);
  }
}

TEST_F(Comparing, FlippedSidesShareOneRangeOnScreenAndInAnExport) {
  compare(tone_at(-6), tone_at(-16));
  key(Qt::Key_X);
  const DbRange range = pictures().db_range();
  const auto frames = pictures().frames_transformed();
  const QImage loud = canvas().screenshot(canvas());
  key(Qt::Key_X);
  EXPECT_EQ(range.high, -5);
  EXPECT_EQ(pictures().db_range(), range);
  EXPECT_EQ(pictures().scene_to_export().db_ranges({}).at(0), range);
  EXPECT_EQ(pictures().frames_transformed(), frames);

  // The quieter side is 10 dB down everywhere, so under one range it is darker, and under its own it would not be.
  const auto mean_grey = [rect = map_of().rect.toRect()](const QImage& image) {
    double sum = 0;
    for (int x = rect.left(); x < rect.right(); ++x) sum += qGray(image.pixel(x, rect.center().y()));
    return sum / rect.width();
  };
  EXPECT_GT(mean_grey(loud), mean_grey(canvas().screenshot(canvas())) + 15);
}

TEST_F(Comparing, PanelsKeepTheirOwnRangesAndLabelsOnScreenAndInAnExport) {
  compare(tone_at(-6), tone_at(-36));
  add_label(0.5, 1, "of A");  // The drag makes A the active side.
  key(Qt::Key_G);
  workspace().change(select_box, Selection{{1.2, 1.4, 2000, 4000}, {}});
  context().labelling.label_selection();
  key(Qt::Key_R);
  context().navigator.set_view({{1, 1.5, 1000, 5000}});
  settle();

  const Scene scene = figure_on_show().scene();
  EXPECT_EQ(scene.view_of(scene.panes.at(0)), (Viewport{{0, 2, 0, 24000}}));
  EXPECT_EQ(scene.view_of(scene.panes.at(1)), (Viewport{{1, 1.5, 1000, 5000}}));
  EXPECT_EQ(pictures().picture_for(0)->request.view.end_s, 2);
  EXPECT_EQ(scene.panes[0].labels->entries.at(0).label->text, "of A");
  EXPECT_EQ(scene.panes[1].labels->entries.at(0).label->start_s, 1.2);
  const auto ranges = scene.db_ranges(pictures().pictures());
  EXPECT_EQ(ranges.at(0).high, -5);
  EXPECT_EQ(ranges.at(1).high, -35);
  EXPECT_EQ(pictures().layout().colour_bars.size(), 2U);

  send_wheel(canvas(), map_of(0).rect.center().toPoint(), 1);
  EXPECT_EQ(state().active, 0) << "The wheel zooms the panel under it.";
  EXPECT_EQ(state().other_ranges->view, scene.view_of(scene.panes[1]));
}

TEST_F(Comparing, TheDifferenceIsDrawnReadAndExported) {
  compare(tone_at(-6), tone_at(-8));
  workspace().change([](ViewState& next) { next.appearance.db = {-90, 0}; });
  press_button("Difference");
  EXPECT_EQ(pictures().db_range(), (DbRange{-3, 3}));
  EXPECT_NEAR(max_of(Levels(*pictures().picture_for(0)).row(static_cast<int>(map_of().rect.height() * 7 / 8))), -2, 1);
  EXPECT_THAT(readout_at(1, 3000, 0), HasSubstr("−2.0 dB, B − A"));
  EXPECT_THAT(figure_on_show().line("a.png"), HasSubstr("--minus " + tone_at(-6).path.string()));

  canvas().setFocus();
  key(Qt::Key_BracketLeft);
  EXPECT_EQ(pictures().picture_for(0)->request.minus->analysis.size, 1024) << "Two recordings are analysed alike.";
  key(Qt::Key_D);
  EXPECT_EQ(state().comparison, Comparison::beside);
  EXPECT_EQ(pictures().db_range().high, -5);
}

TEST_F(Comparing, TheUnitShownIsTheUnitUsed) {
  open(sine(3000, -6, 2));
  key(Qt::Key_C);
  workspace().change(set_analysis, Analysis{.unit = Unit::psd});
  settle();
  EXPECT_EQ(pictures().scene().level_label(pictures().scene().panes.at(0)), "A: dBFS, B: dB FS²/Hz");
  EXPECT_THAT(readout_at(1, 3000, 1), HasSubstr("dB FS²/Hz"));
  // A mean square of -9.01 dB, over Hann's 1.5 bins of 23.4 Hz.
  const PointerReading& reading = context().readings.at_pointer().value();
  EXPECT_EQ(peak_text(reading.peak.value(), reading.spot.scale(), {}), "3000.00 Hz   −24.5 dB FS²/Hz");
}

TEST_F(Comparing, ASideHasNoReadingWhereItHasNoSound) {
  compare({.synth = sine(3000, -6, 1)}, {.synth = sine(100000, -6, 2, 250000)});
  EXPECT_THAT(readout_at(0.5, 122000, 1), HasSubstr("dBFS"));
  for (const auto& [seconds, hz] : {std::pair{0.5, 122000.0}, {1.5, 3000.0}}) {
    EXPECT_THAT(readout_at(seconds, hz, 0), testing::Not(HasSubstr("dBFS")));
    EXPECT_FALSE(context().readings.at_pointer()->peak);
  }
}

TEST_F(Comparing, SidesWithDifferentRowsEachHaveAnAxis) {
  compare({tone_file()}, {scratch.write("stereo.wav", wav16(noise(96000), 48000, 2))});
  const QRect lower = map_of(2).rect.toRect();
  const QImage screen = canvas().screenshot(canvas());
  int inked = 0;
  for (int y = lower.top(); y < lower.bottom(); ++y) {
    for (int x = lower.left() - 30; x < lower.left() - 10; ++x)
      inked += screen.pixelColor(x, y) != pictures().style().paper ? 1 : 0;
  }
  EXPECT_GT(lower.left() - map_of(0).rect.right(), 50);
  EXPECT_GT(inked, 50);
}

}  // namespace
}  // namespace hopscope::test
