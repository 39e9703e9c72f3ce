#include <QMediaDevices>

#include "tests/ui/sound_server.hpp"
#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Sound : public WindowTest {
 protected:
  void SetUp() override {
    ASSERT_TRUE(SoundServer::start()) << "These tests need pulseaudio and pactl.";
    WindowTest::SetUp();
  }

  QAction* play_action() { return window->findChild<Transport*>()->play_action(); }

  /// Loops the selection, and measures the best stretch of what comes back through the server.
  std::pair<Measurement, Signal> hear() {
    Recorder recorder;
    const auto history = recorder.start(Recorder::find_device("mic"));
    key(Qt::Key_L);
    QTest::keyClick(&canvas(), Qt::Key_Space);
    const auto is_loud = [&] {
      std::vector<float> tail(24000);
      const auto signal = Signal::of(history);
      signal.read({signal.length - 24000, signal.length}, tail.data());
      return std::count(tail.begin(), tail.end(), 0.0F) < 50 && max_of(tail) > 0.05;
    };
    EXPECT_TRUE(wait_until(is_loud)) << banner();
    recorder.stop();
    QTest::keyClick(&canvas(), Qt::Key_Space);
    const auto heard = Signal::of(history);
    return {measure(*engine->cpu(), heard, {.size = 8192}, {heard.duration_s() - 0.4, heard.duration_s(), 0, 24000}),
            heard};
  }
};

TEST_F(Sound, ABoxPlaysOnlyItsBand) {
  open(SynthSpec{{{500, -9}, {3000, -9}}, {}, {}, {}, 44100, 30});
  workspace().select(Selection{{1, 29, 2000, 4000}, {}});
  const Measurement heard = hear().first;
  EXPECT_NEAR(heard.peak.hz, 3000, 0.5);
  EXPECT_NEAR(heard.peak.dbfs, -9, 0.5);
  EXPECT_LT(heard.mean_levels.at(std::lround(500 / heard.hz_per_bin)), -69);
}

TEST_F(Sound, ABatCallIsHeardSlowedDownAndHeterodyned) {
  open(sine(105000, -9, 30, 250000));
  control<QComboBox>("Speed")->setCurrentText("1/16 ×");
  EXPECT_NEAR(hear().first.peak.hz, 105000.0 / 16, 0.5);
  control<QComboBox>("Speed")->setCurrentText("1 ×");
  workspace().set_cursor(0, 105000);
  key(QKeySequence("Shift+H"));
  EXPECT_NEAR(hear().first.peak.hz, 3000, 0.5);
}

TEST_F(Sound, TheViewFollowsThePlayheadToTheEnd) {
  open(sine(440, -20, 1.2));
  workspace().set_view({{0, 0.3, 0, 24000}});
  QTest::keyClick(&canvas(), Qt::Key_Space);
  ASSERT_TRUE(play_action()->isChecked());
  ASSERT_TRUE(wait_until([&] { return !play_action()->isChecked(); }));
  EXPECT_EQ(banner(), "");
  EXPECT_NEAR(view().end_s, 1.2, 0.01);
}

TEST_F(Sound, AFinishedLivePictureEqualsThatOfItsSavedFile) {
  Player player;
  const auto source = signal_of(SynthSpec::demo());
  player.play({{source}, {0, source.length}, {}}, {.loop = true});
  window->live().start(Recorder::find_device("mic"));
  ASSERT_TRUE(wait_until([&] { return workspace().side().input->recording->duration_s() > 0.8; }));
  QTest::keyClick(&canvas(), Qt::Key_BracketLeft);
  workspace().set_view({{0, 0.5, 0, 24000}}, Workspace::Move::unrecorded);
  ASSERT_TRUE(wait_until([&] { return view().start_s > 0.8; })) << "The view did not scroll.";
  QTest::keyClick(&canvas(), Qt::Key_P);
  const Viewport paused = view();
  ASSERT_TRUE(wait_until([&] { return workspace().side().input->recording->duration_s() > paused.end_s + 0.3; }));
  EXPECT_EQ(view(), paused);
  key(QKeySequence("Ctrl+L"));
  window->banner().dismiss();
  settle();
  const Levels live(canvas().pictures().front());
  EXPECT_GT(max_of(live.db), -30);
  window->saver().save_sound(scratch / "live.wav", false);
  ASSERT_TRUE(wait_until([&] { return workspace().side().input->spec.is_file() && window->is_settled(); }));
  EXPECT_EQ(workspace().side().analysis.size, 1024);
  EXPECT_TRUE(Levels(canvas().pictures().front()).db == live.db);
}

// Last, since it takes the devices away.
TEST_F(Sound, AnUnpluggedOrMissingDeviceIsReportedAndTheWindowGoesOn) {
  open(sine(440, -20, 600));
  QTest::keyClick(&canvas(), Qt::Key_Space);
  ASSERT_TRUE(wait_until([&] { return SoundServer::control({"list", "short", "sink-inputs"}).contains("float32"); }));
  SoundServer::control({"unload-module", "module-null-sink"});
  ASSERT_TRUE(wait_until([&] { return !play_action()->isChecked(); }));
  EXPECT_THAT(banner(), HasSubstr("unplugged"));
  ASSERT_TRUE(wait_until([] { return SoundServer::control({"list", "short", "sources"}).isEmpty(); }));
  // Qt 6.11 goes on listing a last device after it has gone, which then fails to open.
  for (const auto& [keys, message] : {std::pair{"Space", "no sound output device|The sound device .* cannot be used"},
                                      {"Ctrl+L", "no sound input device|The input device .* cannot be used"}}) {
    window->banner().dismiss();
    QTest::keySequence(&canvas(), QKeySequence(keys));
    ASSERT_TRUE(wait_until([&] { return !banner().empty(); }));
    EXPECT_THAT(banner(), testing::ContainsRegex(message));
  }
  EXPECT_FALSE(play_action()->isChecked());
  open(sine(440, -20, 1));
  key(Qt::Key_BracketRight);
  EXPECT_EQ(canvas().pictures().front().request.analysis.size, 4096);
}

}  // namespace
}  // namespace hopscope::test
