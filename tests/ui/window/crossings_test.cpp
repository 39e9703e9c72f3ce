// What the window exports of each kind of input is what the commands write. tests/python/test_crossings.py holds those
// to one another.

#include <QProcess>

#include "engine/settings/calibration_words.hpp"
#include "tests/support/flac.hpp"
#include "tests/support/folder.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/levels/levels_panel.hpp"

namespace hopscope::test {
namespace {

class WindowCrossings : public WindowTest, public testing::WithParamInterface<std::string> {
 protected:
  static constexpr int rate_hz = 16'000;

  /// Four seconds of a seeded sound, stored as the parameter says.
  InputSpec make_input() const {
    std::vector<float> sound = noise(std::int64_t{4} * rate_hz, 7);
    const std::vector<float> tone = samples_of(signal_of(sine(300, -9, 4, rate_hz)));
    std::ranges::transform(sound, tone, sound.begin(), [](float hiss, float own) { return own + hiss / 100; });
    std::vector<float> pairs;
    for (const float sample : sound) pairs.insert(pairs.end(), {sample / 4, sample});

    const std::string& kind = GetParam();
    if (kind == "timeline" || kind == "gaps") {
      const auto middle = sound.begin() + std::ssize(sound) / 2;
      scratch.write("site/" + timed_name("A", 0), wav16({sound.begin(), middle}, rate_hz));
      scratch.write("site/" + timed_name("A", kind == "gaps" ? 3 : 2), wav16({middle, sound.end()}, rate_hz));
      return InputSpec::of({scratch / "site"});
    }
    if (kind == "second_channel") return {scratch.write("a.wav", wav16(pairs, rate_hz, 2))};
    if (kind == "iq") return {scratch.write("a_433.92M_16k.cs16", pcm_bytes(pairs))};
    if (kind == "table") {
      std::string table = "time (s),force (N)\n";
      for (int n = 0; n < std::ssize(sound); ++n) table += fmt::format("{},{}\n", 1.0 * n / rate_hz, sound[n]);
      return {scratch.write("a.csv", table)};
    }
    if (kind == "flac") {
      std::vector<std::int32_t> pcm(sound.size());
      std::ranges::transform(sound, pcm.begin(), [](float sample) { return std::lround(32768 * sample); });
      return {scratch.write("a.flac", flac_bytes({.rate_hz = rate_hz}, pcm))};
    }
    InputSpec spec{scratch.write("a.wav", wav16(sound, kind == "expanded" ? rate_hz / 10 : rate_hz))};
    if (kind == "expanded") spec.overrides.time_expansion = 10;
    if (kind == "calibrated") spec.calibration = parse_calibration({{"sensitivity", "-170"}});
    return spec;
  }

  /// What this command writes of the input and the channel that are on show.
  std::string of_command(const QString& words) {
    QStringList arguments = words.split(' ');
    for (const std::string& word : state().side().input->spec.arguments()) arguments << QString::fromStdString(word);
    arguments << "--channel" << QString::fromStdString(to_string(state().signal().channel)) << "--backend"
              << "cpu";
    QProcess process;
    process.start(QCoreApplication::applicationDirPath() + "/hopscope", arguments << "-o"
                                                                                  << "-");
    process.waitForFinished();
    EXPECT_EQ(process.readAllStandardError().toStdString(), "") << words.toStdString();
    return process.readAllStandardOutput().toStdString();
  }

  std::string saved_as(const std::string& name) {
    choose_file(scratch / name);
    settle();
    return scratch.read(name);
  }
  std::string exported_by(const QString& action_text) {
    const auto actions = window().findChildren<QAction*>();
    const auto found = std::ranges::find(actions, action_text, &QAction::text);
    if (found == actions.end()) return "no such action";
    (*found)->trigger();
    return saved_as(action_text.left(5).toStdString() + ".csv");
  }
};

TEST_P(WindowCrossings, ExportsAreThoseOfTheCommands) {
  open(make_input());
  if (GetParam() == "second_channel") workspace().change(set_channel, Channel::numbered(2));
  workspace().change(set_size, 512);
  key(QKeySequence("Ctrl+0"));
  control<QComboBox>("Interval")->setCurrentText("1 s");
  QTest::mouseClick(find_control<QPushButton>(*window().findChild<LevelsPanel*>(), "Export"), Qt::LeftButton);
  EXPECT_EQ(saved_as("levels.csv"), of_command("levels --every 1 --percentiles 10,50,90"));
  EXPECT_EQ(exported_by("Peak frequency…"), of_command("track --kind peak --size 512"));

  const Viewport all = view();
  workspace().change([&](ViewState& next) {
    next.selection = {.box = {0.5, 1.5, all.low_hz, all.high_hz}, .channel = next.signal().channel};
  });
  EXPECT_EQ(exported_by("All measurements of all labels…"), of_command("measure --size 512 --time 0.5:1.5"));

  if (GetParam() == "iq") {
    exported_by("Acoustic indices…");
    return await_banner("no meaning for IQ");
  }
  EXPECT_EQ(exported_by("Acoustic indices…"), of_command("indices --time 0.5:1.5"));
  for (const char* kind : {"Pitch", "Formants", "Intensity"})
    EXPECT_EQ(exported_by(QString(kind) + "…"), of_command(QString("track --time 0.5:1.5 --kind ") + kind));
}

INSTANTIATE_TEST_SUITE_P(All, WindowCrossings,
                         testing::Values("file", "timeline", "gaps", "second_channel", "calibrated", "expanded", "flac",
                                         "table", "iq"),
                         path_name);

}  // namespace
}  // namespace hopscope::test
