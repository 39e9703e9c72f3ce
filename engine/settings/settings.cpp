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
  const FrequencyAxis& axis = signal.axis;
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

void check_look(Scale scale, const Appearance& appearance, const FrequencyAxis& axis) {
  if (scale != Scale::linear) require_real(axis, {Setting{"scale"}, " ", name_of(scale)});
  if (appearance.tilt_db != 0) require_real(axis, Setting{"tilt"});
  if (appearance.note_axis) require_real(axis, Setting{"notes"});
  for (const TrackKind kind : {TrackKind::pitch, TrackKind::formants, TrackKind::intensity}) {
    if (appearance.tracks.shows(kind)) require_real(axis, fmt::format("A track of {}", name_of(kind)));
  }
}

void suit_to_iq(Scale& scale, Appearance& appearance) {
  scale = Scale::linear;
  appearance.tilt_db = 0;
  appearance.note_axis = false;
  appearance.tracks = {};
}

Settings resolve(const SettingWords& words, const FrequencyAxis& axis, double duration_s) {
  Settings settings = read_settings(words, {axis, duration_s});
  check_look(settings.view.scale, settings.appearance, axis);
  validate(settings.analysis);

  const Viewport& view = settings.view;
  if (view.start_s >= duration_s && view.start_s > 0) {
    throw UsageError({Setting{"time"}, fmt::format(" starts at {:g} s, outside the signal, which lasts {:g} s.",
                                                   view.start_s, duration_s)});
  }
  if (axis.is_complex && !axis.meets(view.low_hz, view.high_hz)) {
    throw UsageError({Setting{"freq"}, fmt::format(" lies outside the signal, which holds {:.12g} to {:.12g} Hz.",
                                                   axis.lowest_hz, axis.highest_hz)});
  }
  if (view.low_hz >= axis.highest_hz) {
    throw UsageError({Setting{"freq"}, fmt::format(" starts at {:g} Hz, outside the signal, which ends at {:g} Hz.",
                                                   view.low_hz, axis.highest_hz)});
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

SettingWords to_words(const Settings& settings, const FrequencyAxis& axis, double duration_s) {
  SettingWords words;
  for (const SettingOption& option : setting_options()) {
    const auto text = option.write(settings, {axis, duration_s});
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
