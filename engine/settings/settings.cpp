#include "engine/settings/settings.hpp"

#include <fmt/core.h>

#include "engine/settings/option_table.hpp"
#include "engine/settings/option_values.hpp"

namespace hopscope {
namespace {

Settings read_settings(const SettingWords& words, const SignalExtent& signal) {
  if (words.contains("hop") && words.contains("overlap")) {
    throw UsageError({Setting{"hop"}, " and ", Setting{"overlap"}, " cannot both be given."});
  }
  const FrequencyAxis axis = signal.frequencies();
  Settings settings{.view = {{0, signal.duration_s, axis.lowest_hz, axis.highest_hz}}};
  for (const SettingOption& option : setting_options()) {
    if (words.contains(option.name)) option.read(words.at(option.name), signal, settings);
  }
  return settings;
}

}  // namespace

SettingWords merged(SettingWords under, const SettingWords& over) {
  if (over.contains("hop") || over.contains("overlap")) {
    under.erase("hop");
    under.erase("overlap");
  }
  for (const auto& [name, value] : over) under[name] = value;
  return under;
}

Settings resolve(const SettingWords& words, double rate_hz, double duration_s) {
  const SignalExtent signal{.rate_hz = rate_hz, .duration_s = duration_s};
  Settings settings = read_settings(words, signal);
  validate(settings.analysis);

  const Viewport& view = settings.view;
  if (view.start_s >= duration_s && view.start_s > 0) {
    throw UsageError({Setting{"time"}, fmt::format(" starts at {:g} s, outside the signal, which lasts {:g} s.",
                                                   view.start_s, duration_s)});
  }
  if (view.low_hz >= signal.frequencies().highest_hz) {
    throw UsageError({Setting{"freq"}, fmt::format(" starts at {:g} Hz, outside the signal, which ends at {:g} Hz.",
                                                   view.low_hz, signal.frequencies().highest_hz)});
  }
  return settings;
}

void check_words(SettingWords words) {
  // Only a recording knows its channels' names.
  if (words.contains("channel") && !ChannelChoice::is_number_or_word(words.at("channel"))) words.erase("channel");
  const Analysis analysis = read_settings(words, {}).analysis;
  const bool size_is_a_time = words.contains("size") && is_a_time(words.at("size"));
  if (!size_is_a_time) validate(analysis);
}

SettingWords to_words(const Settings& settings, double rate_hz, double duration_s) {
  SettingWords words;
  for (const SettingOption& option : setting_options()) {
    const auto text = option.write(settings, {.rate_hz = rate_hz, .duration_s = duration_s});
    if (text) words[option.name] = *text;
  }
  return words;
}

std::vector<std::string> to_arguments(const SettingWords& words) {
  std::vector<std::string> arguments;
  for (const SettingOption& option : setting_options()) {
    if (!words.contains(option.name)) continue;
    arguments.push_back(fmt::format("--{}", option.name));
    if (option.value_name != nullptr) arguments.push_back(words.at(option.name));
  }
  return arguments;
}

}  // namespace hopscope
