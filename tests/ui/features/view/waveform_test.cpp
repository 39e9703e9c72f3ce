// The waveform row, as it is drawn and resized.

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {

class Waveform : public WindowTest {
 protected:
  QRect row() { return pictures().layout().rows_of(Row::Kind::waveform).at(0).rect; }
  /// Around the row's pixels of this colour.
  QRect extent_of(const QColor& colour) {
    const QImage image = canvas().screenshot(canvas());
    QRect extent;
    for (int y = row().top(); y <= row().bottom(); ++y) {
      for (int x = row().left(); x <= row().right(); ++x) {
        if (image.pixel(x, y) == colour.rgb()) extent |= QRect(x, y, 1, 1);
      }
    }
    return extent;
  }
  const Trace& trace() { return context().traces.of_rows().at(0); }
};

TEST_F(Waveform, IsResizedByItsGripAndKeepsItsHeightInTheCommandAndTheNextRun) {
  open({tone_file()});
  key(Qt::Key_V);
  const QRect before = row();
  const QPoint grip(before.center().x(), before.bottom() + 4);
  drag(grip, grip + QPoint(0, 90));
  EXPECT_NEAR(row().height(), before.height() + 90, 1);
  const double share = state().waveform.share.value();
  EXPECT_THAT(figure_on_show().line("a.png"), testing::HasSubstr("--waveform-height"));

  window().close();
  start();
  EXPECT_EQ(state().waveform.share, share);
}

TEST_F(Waveform, MarksOnlyWhereTheRecordingClipsWhateverTheBand) {
  auto samples = samples_of(signal_of(sine(100, -6, 4)));
  std::fill_n(samples.begin() + 3 * 48000, 3, -1.0F);
  open({scratch.write("clipped.wav", wav16(samples))});
  context().navigator.set_view({{0, 4, 2000, 4000}});
  for (const char* keys : {"V", "Shift+V"}) {
    key(QKeySequence(keys));
    const QRect marks = extent_of(pictures().style().alarm);
    EXPECT_NEAR(marks.center().x(), map_of().x_of(3), 4);
    EXPECT_LE(marks.width(), 8);
  }
}

TEST_F(Waveform, ShowsOnlyTheBandInViewAndGoesDownToSamples) {
  open(SynthSpec{.sines = {{200, -6.0206}, {3000, -40}}, .duration_s = 2});
  context().navigator.set_view({{1, 1.001, 2000, 4000}});
  key(QKeySequence("Shift+V"));
  ASSERT_GE(trace().samples.size(), 49U);
  for (std::size_t index = 0; index < trace().samples.size(); ++index) {
    const double seconds = static_cast<double>(trace().first_sample + index) / 48000;
    EXPECT_NEAR(trace().samples[index], 0.01 * std::sin(2 * std::numbers::pi * 3000 * seconds), 1e-4);
  }
}

TEST_F(Waveform, TheWindowsShapeStandsOnTheFrameNearestToThePointer) {
  open(sine(50, -60, 2));
  workspace().change(set_analysis, Analysis{.size = 4800, .hop = 4800});
  context().navigator.set_view({{0.75, 1.25, 0, 24000}});
  key(QKeySequence("Shift+E"));
  for (const QPoint pointer : {at(1.03, 5000), QPoint(at(0.97, 0).x(), row().center().y())}) {
    send_mouse(canvas(), QEvent::MouseMove, pointer, Qt::NoButton);
    settle();
    const QRect shape = extent_of(pictures().style().second_accent);
    EXPECT_NEAR(shape.left(), map_of().x_of(0.95), 6);
    EXPECT_NEAR(shape.right(), map_of().x_of(1.05), 6);
  }
}

}  // namespace
}  // namespace hopscope::test
