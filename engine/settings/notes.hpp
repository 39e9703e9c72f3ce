#pragma once

#include <array>

#include "engine/audio/input.hpp"
#include "engine/keeping/side_files.hpp"
#include "engine/settings/settings.hpp"

/// What the user has told us about a recording that its file does not say. docs/formats.md describes where it is kept.
namespace hopscope {

constexpr int notes_version = 1;

/// Beside a recording, or inside a folder.
std::filesystem::path notes_path(const std::filesystem::path& subject);
/// An option's value, and when Hopscope set it. Of two values the later one counts, wherever each has been kept.
struct NotedValue {
  std::string text;         ///< Empty for an option that was removed.
  std::int64_t set_ms = 0;  ///< Since 1970. 0 for one that was written by hand.
};
using NotedValues = std::map<std::string, NotedValue>;

void take_later_values(NotedValues& values, const NotedValues& others);

/// None where there is no such file. Throws FileError for one that is damaged or newer.
NotedValues read_notes_file(const std::filesystem::path& path);

/// Notes in the data folder, with changes that could not be written beside their subject.
struct WaitingNotes {
  std::filesystem::path path;
  /// A folder is known by the content of one recording in it, and the name of another if it has one. The owner's name
  /// is then the folder's inode and those two paths within it: "812/a.wav//b.wav".
  Owner owner;

  static std::vector<WaitingNotes> all();
  bool are_for_a_folder() const { return owner.name.find('/') != std::string::npos; }
  /// What an owner's name starts with for this folder.
  static std::string mark_of(const std::filesystem::path& folder);
  /// A recording must have the name as well as the content, so that a folder of others need not be read.
  bool are_for(const std::filesystem::path& subject) const;
};

/// Takes these values into a file of notes, and keeps all else that it holds. Call it under the file's lock. Throws
/// FileError.
void change_notes_file(const std::filesystem::path& path, const NotedValues& changes,
                       const std::optional<Owner>& owner);

inline constexpr std::array override_options{"start-time",  "clock-offset", "utc-offset", "time-expansion",
                                             "audio-track", "rate",         "iq",         "center-freq"};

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

  /// Of a recording or a folder, with any changes that wait for it. It never throws.
  static Notes of(const std::filesystem::path& subject);
};

/// The one that it is, or that its first file lies in.
std::filesystem::path folder_of(const InputSpec& spec);

}  // namespace hopscope
