#pragma once

#include "engine/settings/preferences.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"

namespace hopscope {

/// The preferences, and their way back to the disk.
class PreferenceStore {
 public:
  /// Reads the file, which is small and needed before there is a window. With an empty path nothing is read or saved.
  PreferenceStore(std::filesystem::path path, Activities& activities, Messages& messages);
  /// Waits for the saves that are under way.
  ~PreferenceStore() { saving_.finish(); }

  const Preferences& get() const { return preferences_; }
  /// Changes them here at once, and then again in the file, which other windows may have changed meanwhile.
  /// `change` also runs on another thread, so it must own what it uses.
  void update(const std::function<void(Preferences&)>& change);

 private:
  std::filesystem::path path_;
  Messages& messages_;
  Preferences preferences_;
  Task saving_;
};

}  // namespace hopscope
