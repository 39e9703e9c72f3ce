#include <QCheckBox>
#include <QTableView>

#include "tests/support/folder.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/timeline/days_panel.hpp"

namespace hopscope::test {
namespace {

class TimelineWindow : public WindowTest {
 protected:
  static constexpr double apart_s = 30 * 3600;

  TimelineWindow() {
    for (int index = 0; index < 3; ++index) scratch.write(name_of_file(index), wav16(noise(96000, index + 1)));
  }
  static std::string name_of_file(int index) { return "site/" + timed_name("SM4", apart_s * index); }
  void open_folder() { open(InputSpec::of({scratch / "site"})); }
};

TEST_F(TimelineWindow, TheKeysAndTheListStepThroughTheFiles) {
  open_folder();
  EXPECT_EQ(view().duration_s(), 2 * apart_s + 2);
  key(Qt::Key_PageDown);
  key(Qt::Key_PageDown);
  EXPECT_EQ(view().start_s, apart_s);
  EXPECT_EQ(view().duration_s(), 2);

  key(QKeySequence("Ctrl+8"));
  auto* list = control<QTableView>("Files");
  EXPECT_EQ(list->currentIndex().row(), 1);
  QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(2, 0)).center());
  settle();
  EXPECT_EQ(view().start_s, 2 * apart_s);

  QTest::mouseClick(control<QCheckBox>("Close gaps"), Qt::LeftButton, {}, {8, 8});
  settle();
  EXPECT_EQ(state().limits().end_s, 6);
}

TEST_F(TimelineWindow, AFileThatIsComparedWithATimelineIsStillWatched) {
  const std::filesystem::path single = tone_file();
  open({single});
  key(Qt::Key_C);
  open_folder();
  std::filesystem::resize_file(single, 1000);
  await_banner("'tone.wav' was cut short");
}

TEST_F(TimelineWindow, OneFileLeadsToItsNeighboursWithItsSettings) {
  open({scratch / name_of_file(0)});
  workspace().change(set_size, 128);
  key(Qt::Key_PageDown);
  EXPECT_EQ(state().side().input->spec.path, scratch / name_of_file(1));
  EXPECT_EQ(state().side().analysis.size, 128);
}

TEST_F(TimelineWindow, ALabelIsThereWhenItsFileIsOpenedAlone) {
  open_folder();
  key(Qt::Key_PageUp);
  add_label(2 * apart_s + 0.5, 2 * apart_s + 1.5, "wren");
  open({scratch / name_of_file(2)});
  ASSERT_EQ(labels().size(), 1);
  EXPECT_EQ(labels()[0].text, "wren");
  EXPECT_NEAR(labels()[0].start_s, 0.5, 0.01);
}

TEST_F(TimelineWindow, FalseColourShowsSongInBothLayoutsAndGivesWayUpClose) {
  std::vector<float> song = noise(std::int64_t{60} * 48'000);
  for (std::size_t n = 0; n < song.size(); ++n)
    song[n] =
        0.01F * song[n] + (n % 24'000 < 1500
                               ? 0.3F * static_cast<float>(std::sin(static_cast<double>(n % 8) * std::numbers::pi / 4))
                               : 0);
  scratch.write("dawn/" + timed_name("SM4", 0), wav16(song));
  open(InputSpec::of({scratch / "dawn"}));
  context().navigator.set_view({{0, 60, 5000, 12'000}});

  workspace().change([](ViewState& next) { next.appearance.hue = Hue::indices; });
  settle();
  const auto colour_at = [&](double seconds, double hz) {
    return canvas().screenshot(canvas()).pixelColor(at(seconds, hz) * canvas().devicePixelRatioF());
  };
  EXPECT_GT(colour_at(30, 6000).lightness(), 190);
  send_mouse(canvas(), QEvent::MouseMove, at(30, 6000), Qt::NoButton);
  settle();
  EXPECT_THAT(control<QLabel>("Readout")->text().toStdString(), testing::HasSubstr("events/min"));

  key(QKeySequence("Ctrl+9"));
  EXPECT_EQ(window().findChild<DaysPanel*>()->plot().levels.depth, 3);

  context().navigator.set_view({{0, 5, 5000, 12'000}});
  settle();
  EXPECT_EQ(pictures().pictures().at(0).hues, nullptr);
}

TEST_F(TimelineWindow, AClickOnADayGoesThere) {
  open_folder();
  key(QKeySequence("Ctrl+9"));
  auto* days = window().findChild<DaysPanel*>();
  ASSERT_EQ(days->plot().levels.days, 3);
  QTest::mouseClick(&days->view(), Qt::LeftButton, {}, days->view().rect().center() - QPoint(0, 10));
  settle();
  EXPECT_EQ(view().start_s, apart_s);
}

}  // namespace
}  // namespace hopscope::test
