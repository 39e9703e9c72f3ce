#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {

class BestSize : public WindowTest {
 protected:
  /// A sweep for which 1.7 x rate / sqrt(slope) is this size.
  InputSpec sweep_file(int size) const {
    const double duration_s = size >= 1024 ? 2 : 0.6;
    const SynthSpec::Chirp chirp{2000, 2000 + duration_s * std::pow(1.7 * 48000 / size, 2), -10};
    return {scratch.write(std::to_string(size) + ".wav",
                          wav16(samples_of(signal_of(SynthSpec{{}, chirp, -60, {}, 48000, duration_s}))))};
  }
  int shown_size() { return pictures().pictures().at(0).request.analysis.size; }
  int await_best() {
    EXPECT_TRUE(wait_until([&] { return context().sharpness.is_current(); }));
    return context().sharpness.curve().value().best_size;
  }
};

TEST_F(BestSize, EachFileOpensAtItsOwnUntilTheUserChoosesOne) {
  open(sweep_file(512));
  EXPECT_EQ(shown_size(), 512);
  open(sweep_file(4096));
  EXPECT_EQ(shown_size(), 4096);

  key(Qt::Key_BracketRight);
  open(sweep_file(1024));
  EXPECT_EQ(await_best(), 1024);
  EXPECT_EQ(shown_size(), 8192);

  key(QKeySequence("Shift+A"));
  EXPECT_EQ(shown_size(), 1024);
  open(sweep_file(512));
  EXPECT_EQ(shown_size(), 512);
}

TEST_F(BestSize, ASizeOrAPresetFromTheCommandLineStays) {
  for (const SettingsChoice& choice :
       {SettingsChoice{.words = {{"size", "2048"}}}, SettingsChoice{.preset = Preset{"mine", {{"size", "2048"}}}}}) {
    start();
    window().opener().use_for_next_input(choice);
    open(sweep_file(512));
    EXPECT_EQ(await_best(), 512);
    EXPECT_EQ(shown_size(), 2048);
  }
  window().opener().use_for_next_input({.words = {{"size", "auto"}, {"overlap", "50%"}}});
  open(sweep_file(1024));
  EXPECT_EQ(state().side().analysis, (Analysis{.size = 1024, .hop = 512}));
}

TEST_F(BestSize, TheFirstPictureDoesNotWaitAndAChoiceMadeMeanwhileWins) {
  std::vector<int> sizes;
  QObject::connect(&pictures(), &PictureModel::pictures_changed, &listener, [&] {
    if (pictures().pictures().empty()) return;
    sizes.push_back(shown_size());
    if (sizes.size() == 1)
      QMetaObject::invokeMethod(
          &listener, [&] { workspace().change(set_size, 300); }, Qt::QueuedConnection);
  });
  open(sweep_file(1024));
  await_best();
  settle();
  EXPECT_EQ(sizes.front(), 2048);
  EXPECT_EQ(shown_size(), 300);
  QObject::disconnect(&pictures(), nullptr, &listener, nullptr);
}

TEST_F(BestSize, TheCurveFollowsTheSelectionButOnlyAClickAdoptsIt) {
  auto samples = samples_of(signal_of(SynthSpec{{}, SynthSpec::Chirp{2000, 14700, -10}, -60, {}, 48000, 2}));
  samples[72000] = 0.9F;
  open({scratch.write("mixed.wav", wav16(samples))});
  EXPECT_EQ(shown_size(), 1024);

  drag(at(1.3, 16000), at(1.7, 23000));
  EXPECT_LE(await_best(), 64);
  settle();
  EXPECT_EQ(shown_size(), 1024);
  QTest::mouseClick(control<QAbstractButton>("Sharpest window"), Qt::LeftButton);
  settle();
  EXPECT_EQ(shown_size(), await_best());

  window().opener().open_again();
  settle();
  EXPECT_LE(shown_size(), 64);
}

TEST_F(BestSize, InAComparisonOnlyTheActiveSideTakesIt) {
  open(sweep_file(1024));
  key(Qt::Key_C);
  open(sweep_file(4096));
  EXPECT_EQ(state().sides[1].analysis.size, 1024) << "Two files are compared under the same settings.";
  key(QKeySequence("Shift+A"));
  EXPECT_EQ(state().sides[0].analysis.size, 1024);
  EXPECT_EQ(state().sides[1].analysis.size, 4096);
}

}  // namespace
}  // namespace hopscope::test
