#pragma once

#include "engine/settings/settings.hpp"

namespace hopscope {

/// Settings for a kind of sound. Lengths are times, so that a preset means the same at any sample rate.
struct Preset {
  std::string name;
  SettingWords words;
  bool built_in = false;
  bool has_exact_size = false;
  /// How long such sounds are, where that is known. The window's detector starts from these.
  std::optional<std::pair<double, double>> event_lengths_s = std::nullopt;

  bool operator==(const Preset&) const = default;

  /// The words for one rate. A built-in preset's size becomes the nearest power of two, which is the fastest,
  /// unless it must be exact. Any preset's lengths and frequency range are cut to what the rate allows.
  SettingWords suited_to(const FrequencyAxis& axis) const;
};

const std::vector<Preset>& built_in_presets();

/// Options on top of a preset, waiting for a recording to give them their values.
struct SettingsChoice {
  std::optional<Preset> preset;
  SettingWords words;

  /// Throws UsageError.
  Settings resolve(const Recording& recording) const;
  /// With a power of two in place of `auto`: this one, or the nearest that the other options allow.
  Settings resolve(const Recording& recording, int best_size) const;
  /// Whether it says anything about the size, `auto` included.
  bool gives_size() const;
};

/// Keeps the analysis, frequency axis and colours, but not the time range or channel.
Preset make_preset(std::string name, const Settings& settings, const FrequencyAxis& axis);

/// The user's own presets come first. Throws UsageError, listing the names.
Preset find_preset(std::string_view name, const std::vector<Preset>& own);

}  // namespace hopscope
