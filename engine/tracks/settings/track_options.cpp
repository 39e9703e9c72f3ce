#include "engine/tracks/settings/track_options.hpp"

#include <fmt/core.h>

#include "engine/base/quantity.hpp"
#include "engine/settings/option_values.hpp"

namespace hopscope {
namespace {
using Text = std::optional<std::string>;
using Field = double TrackSettings::*;

SettingOption show_option() {
  return {.name = "show",
          .value_name = "A,B,...",
          .help = "Tracks over the picture: pitch, formants, intensity, peak",
          .title = "Tracks",
          .choices = EnumNames<TrackKind>::names,
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                for (const std::string_view name : split(text, ',')) {
                  if (!trim(name).empty())
                    settings.appearance.tracks.shown.set(
                        parse_choice(trim(name), Setting{"show"}, EnumNames<TrackKind>::names));
                }
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                std::string names;
                for (std::size_t kind = 0; kind < EnumNames<TrackKind>::names.size(); ++kind) {
                  if (settings.appearance.tracks.shown[kind])
                    names.append(names.empty() ? "" : ",").append(EnumNames<TrackKind>::names.at(kind));
                }
                return names.empty() ? Text() : names;
              }};
}

SettingOption rows_option() {
  return {.name = "track-rows",
          .help = "Give pitch and intensity rows of their own, under the picture",
          .title = "Pitch and intensity in rows",
          .read = [](std::string_view text, const SignalExtent&,
                     Settings& settings) { settings.appearance.tracks.in_rows = text == "true"; },
          .write = [](const Settings& settings,
                      const SignalExtent&) { return settings.appearance.tracks.in_rows ? Text("true") : Text(); }};
}

SettingOption number_option(SettingOption option, Field field, Quantity quantity, double lowest, double highest) {
  option.read = [=, name = option.name](std::string_view text, const SignalExtent&, Settings& settings) {
    settings.appearance.tracks.settings.*field = parse_quantity(text, quantity, Setting{name}, lowest, highest);
  };
  option.write = [field](const Settings& settings, const SignalExtent&) {
    const double value = settings.appearance.tracks.settings.*field;
    return value == TrackSettings().*field ? Text() : fmt::format("{}", value);
  };
  return option;
}

SettingOption range_option(SettingOption option, Field low, Field high) {
  option.value_name = "LO:HI";
  option.read = [=, name = option.name](std::string_view text, const SignalExtent&, Settings& settings) {
    TrackSettings& own = settings.appearance.tracks.settings;
    parse_interval(text, Quantity::frequency, Setting{name}, std::min(0.0, TrackSettings().*low),
                   TrackSettings::no_limit_hz, own.*low, own.*high);
  };
  option.write = [=](const Settings& settings, const SignalExtent&) {
    const TrackSettings& own = settings.appearance.tracks.settings;
    const bool is_usual = own.*low == TrackSettings().*low && own.*high == TrackSettings().*high;
    return is_usual ? Text() : fmt::format("{}:{}", own.*low, own.*high);
  };
  return option;
}

}  // namespace

std::vector<SettingOption> track_options() {
  return {
      show_option(),
      rows_option(),
      range_option(
          {.name = "pitch-range", .help = "Where pitch is looked for (default 75:600)", .title = "Pitch range"},
          &TrackSettings::pitch_low_hz, &TrackSettings::pitch_high_hz),
      number_option({.name = "formant-ceiling",
                     .value_name = "HZ",
                     .help = "Five formants lie below it (default 5500; 5000 suits men)",
                     .title = "Formant ceiling"},
                    &TrackSettings::formant_ceiling_hz, Quantity::frequency, TrackSettings::lowest_ceiling_hz,
                    TrackSettings::highest_ceiling_hz),
      range_option({.name = "peak-range",
                    .help = "Where the peak frequency is looked for (default: everywhere)",
                    .title = "Peak range"},
                   &TrackSettings::peak_low_hz, &TrackSettings::peak_high_hz),
      number_option(
          {.name = "step", .value_name = "SECONDS", .help = "Between a track's values (default 0.01)", .title = "Step"},
          &TrackSettings::step_s, Quantity::time, TrackSettings::least_step_s, TrackSettings::longest_step_s)};
}

}  // namespace hopscope
