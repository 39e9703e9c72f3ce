#include "engine/settings/presets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/base/errors.hpp"
#include "engine/base/frequency_axis.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {

const std::vector<Preset>& built_in_presets() {
  static const std::vector<Preset> presets{
      {"speech-wideband", {{"size", "5ms"}, {"fft-size", "4x"}, {"freq", "0:8000"}}, true},
      {"speech-narrowband", {{"size", "40ms"}, {"fft-size", "2x"}, {"freq", "0:5000"}}, true},
      {"music", {{"size", "100ms"}, {"fft-size", "2x"}, {"scale", "log"}, {"freq", "30:16000"}}, true},
      {"birds", {{"size", "11ms"}, {"fft-size", "2x"}, {"freq", "0:12000"}}, true, false, {{0.02, 10}}},
      {.name = "bats",
       .words = {{"size", "1ms"}, {"window", "blackman"}, {"fft-size", "4x"}, {"freq", "10000:150000"}},
       .built_in = true,
       .event_lengths_s = {{0.0015, 0.1}}},
      {"low-frequency", {{"size", "700ms"}, {"freq", "0:500"}}, true, false, {{0.3, 60}}},
      // Praat counts half of a Gaussian window's length. This one is 260 Hz wide at -3 dB, as its "5 ms" is.
      {.name = "phonetics",
       .words = {{"window", "gaussian:4.9"},
                 {"size", "10ms"},
                 {"freq", "0:5000"},
                 {"tilt", "6"},
                 {"db", "auto:70"},
                 {"colormap", "gray_r"}},
       .built_in = true,
       .has_exact_size = true}};
  return presets;
}

SettingWords Preset::suited_to(const FrequencyAxis& axis) const {
  if (built_in) require_real(axis, {Setting{"preset"}, " ", name});
  const double rate_hz = axis.rate_hz;
  SettingWords result = words;
  const auto fit_length = [&](const char* key, double low, double high, bool power_of_two) {
    if (!words.contains(key) || !words.at(key).ends_with("ms")) return;
    const auto ms = to_number(words.at(key).substr(0, words.at(key).size() - 2));
    if (!ms || *ms <= 0) return;
    const double samples = *ms * rate_hz / 1000;
    result[key] = std::to_string(
        std::llround(std::clamp(power_of_two ? std::exp2(std::round(std::log2(samples))) : samples, low, high)));
  };
  fit_length("size", limits::min_size, limits::max_size, built_in && !has_exact_size);
  fit_length("hop", 1, limits::max_hop, false);
  if (const auto ends = words.contains("freq") ? split(words.at("freq"), ':') : split("", ':'); ends.size() == 2) {
    const double high = axis.clamp(to_number(ends[1]).value_or(axis.highest_hz));
    const double low = axis.clamp(to_number(ends[0]).value_or(axis.lowest_hz));
    result["freq"] = low < high ? fmt::format("{}:{}", low, high) : ":";
  }
  return result;
}

Settings SettingsChoice::resolve(const Recording& recording) const {
  SettingWords all = preset ? merged(preset->suited_to(recording.frequencies()), words) : words;
  if (const auto channel = all.find("channel");
      channel != all.end() && !ChannelChoice::is_number_or_word(channel->second))
    channel->second = to_string(recording.channel_named(channel->second));
  return hopscope::resolve(all, recording.frequencies(), recording.duration_s());
}

Settings SettingsChoice::resolve(const Recording& recording, int best_size) const {
  const int stand_in = resolve(recording).analysis.size;
  SettingsChoice sized = *this;
  for (int size = best_size;; size = size < stand_in ? 2 * size : size / 2) {
    sized.words["size"] = std::to_string(size);
    try {
      return sized.resolve(recording);
    } catch (const UsageError&) {
      if (size == stand_in) throw;
    }
  }
}

bool SettingsChoice::gives_size() const {
  const bool has_fixed_fft_size = words.contains("fft-size") && !words.at("fft-size").ends_with('x');
  return preset || words.contains("size") || has_fixed_fft_size;
}

Preset make_preset(std::string name, const Settings& settings, const FrequencyAxis& axis) {
  const double rate_hz = axis.rate_hz;
  SettingWords words = to_words(settings, axis, 0);
  words.erase("time");
  words.erase("channel");
  const Analysis& analysis = settings.analysis;
  words["size"] = fmt::format("{}ms", 1000 * analysis.size / rate_hz);
  if (words.contains("hop")) words["hop"] = fmt::format("{}ms", 1000 * static_cast<double>(analysis.hop) / rate_hz);
  // All of the ratio's digits, since the FFT size need not be a multiple of the size.
  if (words.contains("fft-size")) words["fft-size"] = fmt::format("{}x", 1.0 * analysis.fft_size() / analysis.size);
  return {std::move(name), words};
}

Preset find_preset(std::string_view name, const std::vector<Preset>& own) {
  std::vector<std::string> names;
  for (const auto* presets : {&own, &built_in_presets()}) {
    for (const auto& preset : *presets) {
      if (to_lower(preset.name) == to_lower(name)) return preset;
      names.push_back(preset.name);
    }
  }
  throw UsageError(
      {Setting{"preset"}, fmt::format(" has no choice '{}'; use one of {}.", name, fmt::join(names, ", "))});
}

}  // namespace hopscope
