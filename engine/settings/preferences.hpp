#pragma once

#include <filesystem>

#include "engine/settings/presets.hpp"

namespace hopscope {

/// What lasts from one run to the next. docs/formats.md describes the file.
struct Preferences {
  static constexpr int version = 1;

  /// The settings that a file was last shown with.
  struct View {
    std::string path;
    SettingWords words;
  };

  std::vector<Preset> presets;
  std::map<std::string, SettingWords> calibrations;  ///< By name.
  std::map<std::string, std::string> name_keys;      ///< The label's name that a key gives.
  std::vector<std::string> recent_files;
  std::vector<View> views;                    ///< The latest first.
  std::map<std::string, std::string> window;  ///< Layout, theme and the like; the window gives these their meaning.
  /// Set where the file could not be used. A sentence for the user.
  std::string problem;
  /// Saving would destroy what a newer version stored, or a file that could not be read or kept aside.
  bool read_only = false;

  /// $XDG_CONFIG_HOME/hopscope/settings.json.
  static std::filesystem::path default_path();
  /// Never throws. A damaged file is renamed, and the defaults come back with a problem.
  static Preferences load(const std::filesystem::path& path);
  /// Locks, rereads, changes and saves the file, so that several windows lose nothing. Throws FileError or Cancelled.
  static void update(const std::filesystem::path& path, const std::function<void(Preferences&)>& change,
                     const std::stop_token& stop = {});
};

/// Renames a damaged file to a free name beside it, and returns that; empty where it cannot.
std::filesystem::path keep_aside(const std::filesystem::path& path);

}  // namespace hopscope
