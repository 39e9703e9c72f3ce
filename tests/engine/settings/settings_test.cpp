#include <gmock/gmock.h>

#include <thread>

#include "engine/settings/preferences.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

Settings at_rate(const Preset& preset, int rate_hz) {
  return SettingsChoice{preset, {}}.resolve(*synthesise(sine(1, 0, 1, rate_hz)));
}

TEST(Settings, AnyWordsAreRefusedOrRoundTrip) {
  const std::vector<std::string> values{"",
                                        "0",
                                        "8",
                                        "512",
                                        "1e3",
                                        "25ms",
                                        "1e300ms",
                                        "75%",
                                        "auto",
                                        "4x",
                                        "true",
                                        "1:2",
                                        ":9",
                                        "3:",
                                        "-90:0",
                                        "nan",
                                        "1e-320:1e-310",
                                        "log",
                                        "mix",
                                        "kaiser:9",
                                        "multitaper:3",
                                        "reassigned",
                                        "psd",
                                        "mean",
                                        "turbo",
                                        "phase",
                                        "smooth",
                                        "auto:70",
                                        "440"};
  std::mt19937 random(8);
  const auto options = setting_options();
  std::map<std::string, int> accepted;
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    std::size_t last_option = 0;
    for (int word = 0; word <= round % 3; ++word) {
      // Each line's first byte picks the option. Adding their number keeps it clear of the line break.
      last_option = random() % options.size();
      text += static_cast<char>(options.size() + last_option) + values[random() % values.size()] + '\n';
    }
    ASSERT_NO_THROW(accepted[options[last_option].name] += static_cast<int>(check_option_text(text))) << text;
  }
  for (const SettingOption& option : options) EXPECT_GT(accepted[option.name], 5) << option.name;
}

TEST(Settings, EveryChoiceInTheTableIsTaken) {
  for (const SettingOption& option : setting_options()) {
    for (const char* choice : option.choices)
      EXPECT_NO_THROW(resolve({{option.name, choice}}, FrequencyAxis::of_real(48000), 1)) << option.name << choice;
  }
}

TEST(Presets, ComeBackWithTheSameSettings) {
  const Analysis awkward{.size = 1200, .padded_size = 2048};
  EXPECT_EQ(at_rate(make_preset("", {awkward, {{0, 1, 0, 24000}}}, FrequencyAxis::of_real(48000)), 48000).analysis,
            awkward);

  std::mt19937 random(11);
  for (int round = 0; round < 2000; ++round) {
    const int rate_hz = static_cast<int>(100 + random() % 400'000);
    Analysis analysis{.size = static_cast<int>(8 + random() % 5000), .hop = static_cast<std::int64_t>(random() % 3000)};
    analysis.padded_size = analysis.size + 1 + static_cast<int>(random() % 1'000'000);
    const Settings settings{analysis, {{0, 1, 0, rate_hz / 2.0}}};
    ASSERT_EQ(at_rate(make_preset("", settings, FrequencyAxis::of_real(rate_hz)), rate_hz).analysis, analysis) << round;
  }
}

TEST(Presets, FollowTheSampleRate) {
  EXPECT_EQ(at_rate(find_preset("birds", {}), 44100).analysis.size, 512);
  EXPECT_EQ(at_rate(find_preset("birds", {}), 192000).analysis.size, 2048);
  EXPECT_EQ(at_rate(find_preset("bats", {}), 250000).view.high_hz, 125000);
  for (const Preset& preset : built_in_presets()) {
    for (const int rate_hz : {200, 8000, 768000})
      EXPECT_LE(at_rate(preset, rate_hz).view.high_hz, rate_hz / 2.0) << preset.name;
  }
  const Preset own = make_preset("mine", {{{WindowType::kaiser, 7}, 1200, 480, 2400}, {{0, 1, 100, 9000}, Scale::mel}},
                                 FrequencyAxis::of_real(48000));
  EXPECT_EQ(at_rate(own, 96000).analysis, (Analysis{{WindowType::kaiser, 7}, 2400, 960, 4800}));
}

TEST(Preferences, WhatTheFirstReleaseWroteOpensWholeAndANewerOneIsLeftAlone) {
  const Scratch scratch;
  const auto path = scratch / "s.json";
  std::filesystem::copy_file(HOPSCOPE_SOURCE_DIR "/tests/stored/0.1.0/settings.json", path);
  const std::string released = scratch.read("s.json");
  Preferences::update(path, [](Preferences&) {});
  EXPECT_EQ(scratch.read("s.json"), released);

  const auto stored = Preferences::load(path);
  const Settings owls = at_rate(find_preset("Owls", stored.presets), 48000);
  EXPECT_EQ(owls.analysis, (Analysis{.size = 1200, .padded_size = 2400}));
  EXPECT_EQ(owls.view.scale, Scale::mel);
  EXPECT_EQ(stored.recent_files.at(0), "/data/dawn.wav");
  EXPECT_EQ(stored.window.at("theme"), "light");

  scratch.write("s.json", R"({"version": 2})");
  EXPECT_THROW(Preferences::update(path, [](Preferences&) {}), FileError);
  EXPECT_EQ(scratch.read("s.json"), R"({"version": 2})");
}

TEST(Preferences, TwoWindowsKeepEachOthersPresets) {
  const Scratch scratch;
  const auto save_presets = [&] {
    for (int count = 0; count < 20; ++count)
      Preferences::update(scratch / "s.json", [](Preferences& stored) { stored.presets.emplace_back(); });
  };
  std::jthread other(save_presets);
  save_presets();
  other.join();
  EXPECT_EQ(Preferences::load(scratch / "s.json").presets.size(), 40);
}

}  // namespace
}  // namespace hopscope::test
