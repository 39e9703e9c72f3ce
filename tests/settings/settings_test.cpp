#include <gmock/gmock.h>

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
                                        "turbo"};
  std::mt19937 random(8);
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (int word = 0; word <= round % 3; ++word)
      text += static_cast<char>(32 + random() % 20) + values[random() % values.size()] + '\n';
    ASSERT_NO_THROW(check_option_text(text)) << text;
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
  const Preset own =
      make_preset("mine", {{{WindowType::kaiser, 7}, 1200, 480, 2400}, {{0, 1, 100, 9000}, Scale::mel}}, 48000);
  EXPECT_EQ(at_rate(own, 96000).analysis, (Analysis{{WindowType::kaiser, 7}, 2400, 960, 4800}));
}

TEST(Preferences, Version1OpensWholeAndANewerOneIsLeftAlone) {
  const Scratch scratch;
  const auto path = scratch.write(
      "s.json", R"({"version": 1, "presets": [{"name": "owls", "options": {"size": "40ms", "scale": "mel"}}],
                                                "recent_files": ["/a.wav"], "window": {"theme": "light"}})");
  Preferences::load(path).save(path);
  const auto stored = Preferences::load(path);
  EXPECT_EQ(at_rate(find_preset("Owls", stored.presets), 48000).analysis.size, 1920);
  EXPECT_EQ(stored.recent_files.at(0), "/a.wav");
  EXPECT_EQ(stored.window.at("theme"), "light");
  scratch.write("s.json", R"({"version": 2})");
  EXPECT_THROW(Preferences::load(path).save(path), FileError);
  EXPECT_EQ(scratch.read("s.json"), R"({"version": 2})");
}

}  // namespace
}  // namespace hopscope::test
