#pragma once

#include <array>

#include "engine/audio/input.hpp"
#include "engine/settings/settings.hpp"

/// What the user has told us about a recording that its file does not say. docs/formats.md describes where it is kept.
namespace hopscope {

constexpr int notes_version = 1;
constexpr const char* notes_suffix = ".hopscope-notes.json";

/// Beside a recording, or inside a folder.
std::filesystem::path notes_path(const std::filesystem::path& subject);
/// Options by name; none where there is no such file. Throws FileError for one that is damaged or newer.
SettingWords read_notes(const std::filesystem::path& subject);
/// Sets these options and keeps the others. An empty value removes its option. Throws FileError or Cancelled.
void update_notes(const std::filesystem::path& subject, const SettingWords& changes, const std::stop_token& stop = {});

inline constexpr std::array override_options{"start-time", "clock-offset", "utc-offset", "time-expansion",
                                             "audio-track"};

/// From those options; others are ignored. Throws UsageError.
Overrides parse_overrides(const SettingWords& words);
/// All those options, with an empty value for each that is not set.
SettingWords to_words(const Overrides& overrides);

/// What one file of notes means.
struct Notes {
  Overrides overrides;
  /// Unset where they say nothing of it, and null where they say "none".
  std::optional<SharedCalibration> calibration;
  Warnings problems;  ///< A sentence for each thing in them that could not be used.

  /// Of a recording or a folder. It never throws.
  static Notes of(const std::filesystem::path& subject);
};

/// The one that it is, or that its first file lies in.
std::filesystem::path folder_of(const InputSpec& spec);

}  // namespace hopscope
