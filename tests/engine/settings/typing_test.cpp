// Options take what people type.

#include <gtest/gtest.h>

#include "engine/settings/settings.hpp"

namespace hopscope {
namespace {

SettingWords understood(const SettingWords& typed) {
  return to_words(resolve(typed, FrequencyAxis::of_real(44100), 7200), FrequencyAxis::of_real(44100), 7200);
}

TEST(Typing, UnitsAndOtherSpellingsMeanWhatTheirPlainFormsDo) {
  struct Case {
    const char* option;
    const char* typed;
    const char* plain;
  };
  for (const auto& [option, typed, plain] : {Case{"freq", "1kHz:8kHz", "1000:8000"},
                                             {"freq", "2k:", "2000:"},
                                             {"freq", "500 hz:16.1K", "500:16100"},
                                             {"freq", ":0.02MHz", ":20000"},
                                             {"time", "90s:2min", "90:120"},
                                             {"time", "250ms:1.5h", "0.25:5400"},
                                             {"time", "500µs:1e3us", "0.0005:0.001"},
                                             {"size", "2k", "2048"},
                                             {"size", "25 ms", "1103"},
                                             {"size", "0.025s", "1103"},
                                             {"hop", "0.5k", "512"},
                                             {"fft-size", "8k", "8192"},
                                             {"window", "Hanning", "hann"},
                                             {"window", "Blackman Harris", "blackman-harris"},
                                             {"window", "flat-top", "flattop"},
                                             {"window", "Gauss:2", "gaussian:2"},
                                             {"colormap", "grey", "gray"},
                                             {"colormap", "Grey_r", "gray_r"},
                                             {"db", "−90:−10", "-90:-10"},
                                             {"db", "-90 dB:0dBFS", "-90:0"},
                                             {"tilt", "−3dB", "-3"},
                                             {"a4", "415Hz", "415"}}) {
    EXPECT_EQ(understood({{option, typed}}), understood({{option, plain}})) << typed;
  }
  EXPECT_EQ(understood({{"time", "1:30"}}).at("time"), "1:30")
      << "From one second to thirty, and not a minute and a half.";
}

TEST(Typing, AWrongUnitIsRefused) {
  for (const auto& [option, typed] : {std::pair{"freq", "1s:2s"},
                                      {"freq", "1mHz:"},
                                      {"freq", "kHz:"},
                                      {"time", "1k:"},
                                      {"time", "1e308h:"},
                                      {"size", "2kHz"},
                                      {"size", "0.3k"},
                                      {"db", "−−90:0"},
                                      {"db", "−-90:0"},
                                      {"window", "-"}}) {
    EXPECT_THROW(understood({{option, typed}}), UsageError) << typed;
  }
}

}  // namespace
}  // namespace hopscope
