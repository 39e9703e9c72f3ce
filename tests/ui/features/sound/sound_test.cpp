#include <QMediaDevices>

#include "tests/ui/features/sound/sound_server.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/sound/transport.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Sound : public WindowTest {
 protected:
  void SetUp() override {
    ASSERT_TRUE(SoundServer::start()) << "These tests need pulseaudio and pactl.";
    // An earlier test may have taken the devices away, and Qt hears of new ones only through its event loop.
    ASSERT_TRUE(wait_until([] { return SoundServer::is_known_to_qt(); }));
    WindowTest::SetUp();
  }

  QAction* play_action() { return control<QToolButton>("Play")->defaultAction(); }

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
    return {measure(*program->engine.cpu(), heard, {.size = 8192},
                    {heard.duration_s() - 0.4, heard.duration_s(), 0, 24000}),
            heard};
  }
};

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
    window().banner().dismiss();
    QTest::keySequence(&canvas(), QKeySequence(keys));
    ASSERT_TRUE(wait_until([&] { return !banner().empty(); }));
    EXPECT_THAT(banner(), testing::ContainsRegex(message));
  }
  EXPECT_FALSE(play_action()->isChecked());
  open(sine(440, -20, 1));
  key(Qt::Key_BracketRight);
  EXPECT_EQ(pictures().pictures().front().request.analysis.size, 4096);
}

TEST_F(Sound, TheDefaultInputIsRecordedAtItsOwnRateAndANewDefaultOutputStopsNothing) {
  const QString module =
      SoundServer::control({"load-module", "module-null-sink", "sink_name=fast", "format=s24le", "rate=192000"});
  const QString source =
      SoundServer::control({"load-module", "module-remap-source", "master=fast.monitor", "source_name=second"});
  SoundServer::control({"set-default-source", "second"});
  EXPECT_TRUE(wait_until([] { return QMediaDevices::audioInputs().size() > 1; }));
  const QAudioDevice device = Recorder::find_device({});
  EXPECT_EQ(device.id(), "second");
  EXPECT_EQ(Recorder().start(device)->rate_hz(), 192000);
  EXPECT_EQ(Recorder().start(device, 96000)->rate_hz(), 96000);

  open(sine(440, -20, 600));
  QTest::keyClick(&canvas(), Qt::Key_Space);
  EXPECT_TRUE(wait_until([&] { return context().marks.marks().playhead_s > 0.1; }));
  SoundServer::control({"set-default-sink", "fast"});
  const double changed_s = context().marks.marks().playhead_s.value_or(0);
  EXPECT_TRUE(wait_until([&] { return !banner().empty() || context().marks.marks().playhead_s > changed_s + 1; }));
  EXPECT_EQ(banner(), "");
  QTest::keyClick(&canvas(), Qt::Key_Space);
  for (const QString& loaded : {source, module}) SoundServer::control({"unload-module", loaded});
}

TEST_F(Sound, ABoxPlaysOnlyItsBand) {
  open(SynthSpec{{{500, -9}, {3000, -9}}, {}, {}, {}, 44100, 30});
  workspace().change(select_box, Selection{{1, 29, 2000, 4000}, {}});
  const Measurement heard = hear().first;
  EXPECT_NEAR(heard.peak.hz, 3000, 0.5);
  EXPECT_NEAR(heard.peak.dbfs, -9, 0.5);
  EXPECT_LT(heard.mean_levels.at(std::lround(500 / heard.hz_per_bin)), -69);
}

TEST_F(Sound, ABatCallIsHeardSlowedDownAndHeterodyned) {
  open(sine(105000, -9, 30, 250000));
  const auto type_speed = [&](const QString& text) {
    control<QComboBox>("Speed")->setFocus();
    control<QComboBox>("Speed")->setEditText(text);
    key(Qt::Key_Return);
  };
  type_speed("1/13");
  EXPECT_NEAR(hear().first.peak.hz, 105000.0 / 13, 0.5);
  key(QKeySequence("Ctrl+Up"));
  EXPECT_EQ(control<QComboBox>("Speed")->currentText(), "1/10 ×");
  type_speed("1");
  workspace().change(place_cursor, Cursor{0, 105000});
  key(QKeySequence("Shift+H"));
  EXPECT_NEAR(hear().first.peak.hz, 3000, 0.5);
}

TEST_F(Sound, AFaintToneIsNormalisedAndThenTurnedDown) {
  open(sine(1000, -50, 30));
  key(QKeySequence("Shift+L"));
  control<QSlider>("Volume")->setValue(-10);
  EXPECT_NEAR(hear().first.peak.dbfs, 20 * std::log10(0.7) - 10, 0.5);
}

TEST_F(Sound, TheViewFollowsThePlayheadAndComesBackUnlessPagesWouldFlicker) {
  open(sine(440, -20, 1.2));
  double farthest_s = 0;
  workspace().on_change(Aspect::view, &listener, [&] { farthest_s = std::max(farthest_s, view().end_s); });
  for (const auto& [page_s, expected_s] : {std::pair{0.02, 0.02}, {0.3, 1.2}}) {
    context().navigator.set_view({{0, page_s, 0, 24000}});
    QTest::keyClick(&canvas(), Qt::Key_Space);
    ASSERT_TRUE(play_action()->isChecked());
    ASSERT_TRUE(wait_until([&] { return !play_action()->isChecked(); }));
    EXPECT_EQ(banner(), "");
    EXPECT_NEAR(farthest_s, expected_s, 0.01);
    EXPECT_EQ(view().end_s, page_s);
  }
}

TEST_F(Sound, AFinishedLivePictureEqualsThatOfItsSavedFile) {
  Player player;
  const auto source = signal_of(mixture());
  player.play({{source}, {0, source.length}, {}}, {.loop = true});
  window().live().start(Recorder::find_device("mic"));
  ASSERT_TRUE(wait_until([&] { return state().side().input->recording->duration_s() > 0.8; }));
  QTest::keyClick(&canvas(), Qt::Key_BracketLeft);
  context().navigator.set_view({{0, 0.5, 0, 24000}}, Navigator::Move::unrecorded);
  ASSERT_TRUE(wait_until([&] { return view().start_s > 0.8; })) << "The view did not scroll.";
  QTest::keyClick(&canvas(), Qt::Key_P);
  const Viewport paused = view();
  ASSERT_TRUE(wait_until([&] { return state().side().input->recording->duration_s() > paused.end_s + 0.3; }));
  EXPECT_EQ(view(), paused);
  key(QKeySequence("Ctrl+L"));
  window().banner().dismiss();
  settle();
  const Levels live(pictures().pictures().front());
  EXPECT_GT(max_of(live.db), -30);
  window().saver().save_sound(scratch / "live.wav", Saver::Frequencies::all);
  ASSERT_TRUE(wait_until([&] { return state().side().input->spec.is_file() && window().is_settled(); }));
  EXPECT_EQ(state().side().analysis.size, 1024);
  EXPECT_TRUE(Levels(pictures().pictures().front()).db == live.db);
}

TEST_F(Sound, TheSpectrumOfLiveInputIsThatOfItsNewestFrame) {
  press(QKeySequence("Ctrl+L"));
  const auto reads_later_than = [&](double seconds) {
    const auto& reading = context().readings.at_pointer();
    return reading && reading->spot.seconds > seconds;
  };
  EXPECT_TRUE(wait_until([&] { return reads_later_than(0.5); })) << banner();
  press(QKeySequence("Ctrl+L"));
}

TEST_F(Sound, NothingDropsALiveCaptureWithoutAsking) {
  const QString question = "Save the live capture?";
  const auto captured = [&] {
    return state().has_input() && state().side().input->spec.is_live() && state().side().recording()->length() > 9000;
  };
  press(QKeySequence("Ctrl+L"));
  ASSERT_TRUE(wait_until(captured)) << banner();
  for (const char* keys : {"Ctrl+Q", "Ctrl+W", "Ctrl+D", "Ctrl+G"}) {
    press(QKeySequence(keys));
    answer(question, "Cancel");
    ASSERT_TRUE(window().isVisible() && window().live().is_running()) << keys;
  }

  // The first press only stops it.
  key(QKeySequence("Ctrl+L"));
  const auto first = state().side().recording();
  press(QKeySequence("Ctrl+L"));
  answer(question, "Cancel");
  EXPECT_EQ(state().side().recording(), first);

  // A comparison keeps it as A, until that ends.
  key(Qt::Key_C);
  key(QKeySequence("Ctrl+D"));
  press(Qt::Key_C);
  answer(question, "Discard");
  EXPECT_FALSE(state().shows(first));

  press(QKeySequence("Ctrl+L"));
  ASSERT_TRUE(wait_until(captured));
  press(QKeySequence("Ctrl+Q"));
  answer(question, "Save");
  choose_file(scratch / "kept.wav");
  ASSERT_TRUE(wait_until([&] { return !window().isVisible(); }));
  EXPECT_EQ(open_input({scratch / "kept.wav"}).recording->length(), state().side().recording()->length());
}

}  // namespace
}  // namespace hopscope::test
