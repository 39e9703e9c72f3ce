#include <QComboBox>

#include "tests/support/pairs.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/model/excerpt.hpp"
#include "ui/model/hearing.hpp"
#include "ui/model/lessons.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class WholeTransformWindow : public WindowTest {
 protected:
  InputSpec stereo(const std::vector<float>& left, const std::vector<float>& right) {
    std::vector<float> frames;
    for (std::size_t n = 0; n < left.size(); ++n) frames.insert(frames.end(), {left[n], right[n]});
    return {scratch.write("stereo.wav", wav16(frames, 48000, 2))};
  }

  /// The mean square of what would play, from one time to another.
  double heard_db(double start_s, double end_s) {
    const Excerpt excerpt = as_heard(excerpt_of(state(), 0), state(), *context().labels.labels(), 0);
    const Range samples = excerpt.channels.front().samples_between(start_s, end_s);
    std::vector<float> sound(samples.size());
    excerpt.channels.front().read(samples, sound.data());
    const double sum = std::inner_product(sound.begin(), sound.end(), sound.begin(), 1e-20);
    return 10 * std::log10(sum / static_cast<double>(sound.size()));
  }

  void trigger(const QString& text) {
    const auto actions = window().findChildren<QAction*>();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    ASSERT_NE(found, actions.end());
    (*found)->trigger();
  }
};

TEST_F(WholeTransformWindow, HueIsDrawnAsInAFigureAndEndsWithARecordingThatCannotHaveIt) {
  open(stereo(samples_of(signal_of(sine(3000, -6, 2))), samples_of(signal_of(sine(9000, -6, 2)))));
  workspace().change([](ViewState& next) { next.appearance.hue = Hue::balance; });
  workspace().change(set_channel, Channel::mix());
  context().navigator.set_view({{0.5, 1.5, 2500, 9500}});
  workspace().change(set_size, 256);
  settle();
  const QImage screen = canvas().screenshot(canvas());
  const QColor left = screen.pixelColor(at(1, 3000) * canvas().devicePixelRatioF());
  const QColor right = screen.pixelColor(at(1, 9000) * canvas().devicePixelRatioF());
  EXPECT_GT(left.blue(), left.red() + 100);
  EXPECT_GT(right.red(), right.blue() + 100);
  EXPECT_THAT(figure_on_show().line("a.png"), HasSubstr("--color-by balance"));

  open({tone_file()});
  EXPECT_EQ(state().appearance.hue, Hue::level);
  EXPECT_FALSE(workspace().change([](ViewState& next) { next.appearance.hue = Hue::coherence; }));
  EXPECT_THAT(banner(), HasSubstr("needs two channels"));
}

TEST_F(WholeTransformWindow, AlignLeavesWhatReallyDiffersToBeSeenAndHeard) {
  std::vector<float> master = chirps(96'000, 333.5, -0.7, 1);
  const auto beep = samples_of(signal_of(SynthSpec{.duration_s = 2, .bursts = {{500, 1, 0.5, -40}}}));
  std::ranges::transform(master, beep, master.begin(), std::plus());
  open({scratch.write("a.wav", wav16(chirps(96'000, 0, 1, 1)))});
  key(Qt::Key_C);
  open({scratch.write("b.wav", wav16(master))});
  press_button("Align");
  EXPECT_EQ(state().comparison, Comparison::difference);
  EXPECT_NEAR(state().aligned.value().alignment.delay_samples, 333.5, 0.01);
  EXPECT_LT(heard_db(0.2, 0.9), -75);
  EXPECT_NEAR(heard_db(1.05, 1.45), -43.01, 0.1);
  EXPECT_THAT(figure_on_show().line("a.png"), HasSubstr("a.wav --align"));

  open({scratch.write("other.wav", wav16(chirps(96'000, 0, 1, 2)))});
  EXPECT_FALSE(state().aligned);
  press_button("Align");
  EXPECT_THAT(banner(), HasSubstr("no sound in common"));
}

TEST_F(WholeTransformWindow, TheDifferenceOfTwoMonoFilesIsColouredByTheirBalance) {
  open({scratch.write("a.wav", wav16(samples_of(signal_of(sine(3000, -12, 2)))))});
  key(Qt::Key_C);
  open({scratch.write("b.wav", wav16(samples_of(signal_of(sine(3000, -6, 2)))))});
  workspace().change(show_sides, Comparison::difference);
  EXPECT_TRUE(workspace().change([](ViewState& next) { next.appearance.hue = Hue::balance; }));
  settle();
  send_mouse(canvas(), QEvent::MouseMove, at(1, 3000), Qt::NoButton);
  settle();
  EXPECT_THAT(control<QLabel>("Readout")->text().toStdString(), HasSubstr("balance 6.0 dB"));
  EXPECT_THAT(figure_on_show().line("a.png"), testing::AllOf(HasSubstr("--minus"), HasSubstr("--color-by balance")));

  EXPECT_FALSE(workspace().change([](ViewState& next) { next.appearance.hue = Hue::phase; }));
  workspace().change(show_sides, Comparison::beside);
  EXPECT_EQ(state().appearance.hue, Hue::level);
}

TEST_F(WholeTransformWindow, WhatIsSavedOfAnAlignedDifferenceHasEveryChannel) {
  const auto four_channels = [&](const char* name, double delay_samples) {
    std::vector<float> frames;
    for (const float sample : chirps(96'000, delay_samples, 1, 1)) frames.insert(frames.end(), 4, sample);
    return InputSpec{scratch.write(name, wav16(frames, 48000, 4))};
  };
  open(four_channels("a.wav", 0));
  key(Qt::Key_C);
  open(four_channels("b.wav", 20));
  press_button("Align");
  settle();
  ASSERT_TRUE(is_heard_changed(state()));
  EXPECT_EQ(heard_for_saving(state(), *context().labels.labels()).channels.size(), 4);
}

TEST_F(WholeTransformWindow, TheTransferTabTellsOfTwoChannels) {
  open(stereo(chirps(96'000, 0, 1, 1), chirps(96'000, -12, 2, 1)));
  press_button("Transfer tab");
  EXPECT_THAT(control<QLabel>("Delay and gain")->toolTip().toStdString(),
              HasSubstr("0.2500 ms (12.00 samples) earlier and 6.02 dB louder"));
  press_button("Export the transfer function");
  choose_file(scratch / "t.csv");
  settle();
  EXPECT_THAT(scratch.read("t.csv"), testing::StartsWith("hz,gain_db,phase_deg,coherence\n"));
  open({tone_file()});
  EXPECT_FALSE(window().panels().is_showing("transfer"));
}

TEST_F(WholeTransformWindow, AllButABoxOrSomeLabelsIsHeardAndSavedAsANewFile) {
  const std::filesystem::path path = tone_file();
  const std::string before = scratch.read("tone.wav");
  open({path});
  add_label(0.5, 1.2, "hum");
  add_label(2.5, 3.2, "bird");
  drag(at(1.4, 1000), at(2.2, 6000));
  key(QKeySequence("Shift+X"));
  EXPECT_LT(heard_db(1.7, 1.9), -80);
  EXPECT_NEAR(heard_db(0.7, 1), -9.01, 0.02);

  trigger("Hear all but the labels");
  EXPECT_LT(std::max(heard_db(0.8, 0.9), heard_db(2.8, 2.9)), -80);
  click(at(0.8, 3000));
  EXPECT_LT(heard_db(0.8, 0.9), -80);
  EXPECT_NEAR(heard_db(2.8, 2.9), -9.01, 0.02);

  trigger("Sound as you hear it…");
  choose_file(scratch / "new.wav");
  settle();
  open({scratch / "new.wav"});
  EXPECT_EQ(state().hearing, Hearing::plain);
  EXPECT_EQ(state().limits().end_s, 4);
  EXPECT_LT(heard_db(0.8, 0.9), -80);
  EXPECT_EQ(scratch.read("tone.wav"), before);
}

TEST_F(WholeTransformWindow, TheLessonOnOverlapLetsMissedSamplesBeHeardAndSaysSo) {
  window().opener().open_lesson(*std::ranges::find(lessons(), Hearing::transformed, &Lesson::hearing));
  settle();
  EXPECT_THAT(banner(), HasSubstr("50 % of the samples"));
  EXPECT_NEAR(heard_db(0, 3), -21.01 - 3.01, 0.2);
  key(Qt::Key_Comma);
  key(Qt::Key_Comma);
  EXPECT_EQ(banner(), "");
  EXPECT_NEAR(heard_db(0, 3), -21.01, 0.02);
}

}  // namespace
}  // namespace hopscope::test
