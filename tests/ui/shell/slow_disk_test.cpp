// The window on a recording that is slow to read.

#include <QProgressBar>

#include "engine/threads/parallel.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using namespace std::chrono_literals;

class SlowDisk : public WindowTest {
 protected:
  /// Of silence, which takes no room on the disk.
  std::filesystem::path long_file(const std::string& name, std::int64_t seconds) const {
    const std::int64_t bytes = seconds * 48000 * 2;
    auto path = scratch.write(name, riff(format_chunk(48000, 1, 16) + chunk("data", "", bytes), bytes + 36));
    std::filesystem::resize_file(path, 44 + bytes);
    return path;
  }

  /// Null while the status bar does not show this work.
  QProgressBar* bar_for(const QString& title) {
    for (QProgressBar* bar : window().findChildren<QProgressBar*>()) {
      if (bar->isVisible() && bar->text().startsWith(title)) return bar;
    }
    return nullptr;
  }
  void await_and_cancel(const QString& title) {
    ASSERT_TRUE(wait_until([&] { return bar_for(title) != nullptr; })) << title.toStdString();
    QTest::mouseClick(control<QPushButton>("Cancel " + title.toLower()), Qt::LeftButton);
    EXPECT_EQ(bar_for(title), nullptr) << title.toStdString();
  }

  /// A preview, progress and a way out; and the exact picture once the disk is quick again.
  void expect_slow_picture_to_be_handled() {
    const auto path = long_file("hour.wav", 3600);
    const double each_thread_bytes_per_s = 1e7 / available_threads();
    std::optional<ReadSpy> slow(std::in_place, path, ReadSpy::slow_disk(1ms, each_thread_bytes_per_s));
    window().opener().open({path});
    ASSERT_TRUE(wait_until([&] { return pictures().freshness() == PictureModel::Freshness::preview; }));
    ASSERT_TRUE(wait_until([&] {
      const QProgressBar* bar = bar_for("Analysing");
      return bar != nullptr && (bar->text().endsWith('%') || bar->text().endsWith("left"));
    }));
    await_and_cancel("Analysing");
    await_and_cancel("Waveform");
    await_and_cancel("Finding the sharpest size");
    EXPECT_EQ(pictures().freshness(), PictureModel::Freshness::cancelled);
    ASSERT_TRUE(wait_until([&] { return !context().activities.is_busy(); }));

    slow.reset();
    key(Qt::Key_BracketLeft);
    EXPECT_FALSE(pictures().pictures().at(0).request.preview);
  }
};

TEST_F(SlowDisk, APictureHasAPreviewProgressAndCancel) { expect_slow_picture_to_be_handled(); }

TEST_F(SlowDisk, SoHasOneOnTheGpu) {
  auto gpu = gpu_or_skip();
  if (!gpu) return;
  start(BackendChoice::cuda, [gpu] { return std::shared_ptr<Backend>(gpu); });
  context().gpu.start();
  ASSERT_TRUE(wait_until([&] { return program->engine.gpu_state() == Engine::GpuState::ready; }));
  expect_slow_picture_to_be_handled();
  EXPECT_EQ(pictures().path(), "cuda-interop");
}

TEST_F(SlowDisk, AllOtherWorkShowsAndCanBeCancelled) {
  const auto path = long_file("a.wav", 120);
  open({path});
  const ReadSpy slow(path, ReadSpy::slow_disk(20ms, 1e5));

  workspace().change(select_box, Selection{{0, 120, 0, 24000}});
  await_and_cancel("Measuring");
  EXPECT_EQ(context().readings.selection_problem(), "The work was cancelled.");

  press(QKeySequence("Ctrl+E"));
  ASSERT_TRUE(wait_until([&] { return bar_for("Previewing") != nullptr; }));
  dialog()->reject();
  activate(window());

  const std::vector<std::function<void()>> savings{
      [&] { window().saver().save_sound(scratch / "out.wav", Saver::Frequencies::all); },
      [&] { window().saver().export_figure(figure_on_show(), scratch / "out.png"); }};
  for (const auto& save : savings) {
    window().banner().dismiss();
    save();
    ASSERT_TRUE(wait_until([&] { return bar_for("Saving") != nullptr; }));
    QTest::mouseClick(control<QPushButton>("Cancel saving"), Qt::LeftButton);
    await_banner("Saving was cancelled");
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "out.wav") || std::filesystem::exists(scratch / "out.png"));
}

TEST_F(SlowDisk, ACancelledOpeningKeepsWhatWasOpen) {
  open({tone_file()});
  const auto path = scratch.write("zeros.wav", "");
  std::filesystem::resize_file(path, 1 << 30);
  const ReadSpy slow(path, ReadSpy::slow_disk(20ms, 1e7));
  window().opener().open({path});
  await_and_cancel("Opening");
  settle();
  EXPECT_EQ(state().side().input->spec.name(), "tone.wav");
  EXPECT_EQ(banner(), "");
}

TEST_F(SlowDisk, NoPictureIsShownUnderAnotherRecordingsAxes) {
  open(SynthSpec{{}, {}, -10, {}, 48000, 4});
  std::atomic<bool> is_held = true;
  const auto path = long_file("a.wav", 4);
  const Input input = open_input({path});
  const ReadSpy held(path, [&](std::size_t) {
    while (is_held) std::this_thread::sleep_for(1ms);
  });
  workspace().change(show_input, 0, input, std::nullopt, 0);
  const QImage shown = canvas().screenshot(canvas());
  is_held = false;
  EXPECT_EQ(shown.pixel(map_of().rect.center().toPoint()), palette_of(Colormap::magma).front());
  EXPECT_TRUE(pictures().pictures().empty());
  EXPECT_FALSE(context().traces.overview() || context().readings.at_pointer());
  settle();
}

TEST_F(SlowDisk, AFileGoesToTheSideThatAskedForIt) {
  open(mixture());
  key(Qt::Key_C);
  const auto path = tone_file();
  std::atomic<bool> is_held = true;
  const ReadSpy held(path, [&](std::size_t) {
    while (is_held) std::this_thread::sleep_for(1ms);
  });
  window().opener().open({path});
  send_drag(canvas(), at(1, 1000, 0), at(1, 1000, 0));
  EXPECT_EQ(state().active, 0);
  is_held = false;
  settle();
  EXPECT_TRUE(state().sides[0].input->spec.synth);
  EXPECT_EQ(state().sides[1].input->spec.path, path);

  // And nowhere, if that side has gone.
  click(at(1, 1000, 1));
  is_held = true;
  window().opener().open({path});
  send_drag(canvas(), at(1, 1000, 0), at(1, 1000, 0));
  press(Qt::Key_C);
  is_held = false;
  settle();
  EXPECT_TRUE(state().side().input->spec.synth);
}

}  // namespace
}  // namespace hopscope::test
