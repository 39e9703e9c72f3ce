#pragma once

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

/// From the options start-time, time-expansion and audio-track. Throws UsageError.
Overrides parse_overrides(const SettingWords& words);
/// All three, with an empty value for each that is not set.
SettingWords to_words(const Overrides& overrides);

/// The one that it is, or that its first file lies in.
std::filesystem::path folder_of(const InputSpec& spec);
/// Fills in what the spec leaves open from the notes of its file, or its one folder. A calibration may also come from
/// the folder that it lies in. Returns what was wrong with them, as a sentence, if anything.
std::string add_notes(InputSpec& spec);
/// As open_input, with the notes added. Trouble with them is a warning.
Input open_with_notes(InputSpec spec, const std::stop_token& stop = {}, const LoadObserver& observer = {});

}  // namespace hopscope
