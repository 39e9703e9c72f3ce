#include <QComboBox>

#include "engine/settings/notes.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/model/view_changes.hpp"

namespace hopscope::test {
namespace {

class RadioFiles : public WindowTest {
 protected:
  /// One second at 48 kHz of a tone that lies 6 kHz under the centre, at half of full scale.
  static std::vector<float> tone() {
    std::vector<float> values;
    for (int n = 0; n < 48000; ++n) {
      const auto turn = std::polar(16384.0, -std::numbers::pi * n / 4);
      for (const double part : {turn.real(), turn.imag()})
        values.push_back(static_cast<float>(std::round(part) / 32768));
    }
    return values;
  }
  void open_tone() { open({scratch.write("tone_433.92MHz_48ksps.cs16", pcm_bytes(tone()))}); }
};

TEST_F(RadioFiles, OpenWhateverWasChosenForSoundAndOfferOnlyWhatHasAMeaning) {
  open({tone_file()});
  key(Qt::Key_3);
  key(Qt::Key_K);
  key(QKeySequence("Shift+P"));
  open_tone();
  EXPECT_EQ(banner(), "");
  EXPECT_EQ(view(), (Viewport{{0, 1, 433'896'000, 433'944'000}}));
  const ViewState before = state();
  for (const char* keys : {"3", "K", "Shift+P", "Shift+X", "Shift+C"}) key(QKeySequence(keys));
  EXPECT_EQ(state(), before);
  EXPECT_EQ(dialog(), nullptr);
  EXPECT_TRUE(control<QComboBox>("Demodulation")->isVisible());

  open({tone_file("another.wav")});
  EXPECT_EQ(view().low_hz, 0);
  EXPECT_FALSE(control<QComboBox>("Demodulation")->isVisible());
}

TEST_F(RadioFiles, HaveBoxesThatAreMeasuredTracedAndSaved) {
  open_tone();
  key(Qt::Key_V);
  drag(at(0.25, 433'910'000), at(0.75, 433'918'000));
  EXPECT_NEAR(context().readings.of_selection().value().peak.hz, 433'914'000, 0.05);
  const Extremes amplitude = context().traces.of_rows().at(0).pixels.at(300);
  EXPECT_NEAR(amplitude.low, 0.5, 0.005);
  EXPECT_NEAR(amplitude.high, 0.5, 0.005);
  EXPECT_THAT(figure_on_show().line("a.png"), testing::HasSubstr("--waveform-freq 4339"));

  press(QKeySequence("Ctrl+Shift+S"));
  choose_file(scratch / "box.sigmf-meta");
  settle();
  const Input saved = open_input({scratch / "box.sigmf-meta"});
  EXPECT_NEAR(saved.recording->frequencies().center_hz, 433'914'000, 200);
  EXPECT_NEAR(saved.recording->duration_s(), 0.5, 0.01);
  EXPECT_LT(saved.recording->rate_hz(), 24000);
}

TEST_F(RadioFiles, AreAskedAboutOnceWhereTheyMayBeStereo) {
  const auto path = scratch.write("night_iq.wav", wav16(tone(), 48000, 2));
  open({path});
  answer("Is this a radio's I and Q?", "I and Q");
  ASSERT_TRUE(wait_until([&] { return Notes::of(path).overrides.is_iq == true; }));
  start();
  open({path});
  EXPECT_EQ(dialog(), nullptr);
  EXPECT_EQ(view().low_hz, -24000);
}

TEST_F(RadioFiles, GiveAClipForEachLabel) {
  open_tone();
  drag(at(0.25, 433'910'000), at(0.75, 433'918'000));
  key(QKeySequence("Ctrl+B"));
  QTest::keyClicks(QApplication::focusWidget(), "tone");
  key(Qt::Key_Return);
  window().saver().save_label_clips(context().labels.labels(), scratch / "clips", 0.1);
  settle();
  const auto clip = std::filesystem::directory_iterator(scratch / "clips" / "tone")->path();
  EXPECT_NEAR(open_input({clip}).recording->duration_s(), 0.7, 0.01);
}

}  // namespace
}  // namespace hopscope::test
