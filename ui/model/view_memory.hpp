#pragma once

#include "ui/model/preference_store.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// Stores a file's analysis and view in the preferences when it leaves the window. Comparisons are not kept.
class ViewMemory : public QObject {
  Q_OBJECT
 public:
  ViewMemory(const Workspace& workspace, PreferenceStore& preferences);
  ~ViewMemory() override { store(); }

  /// Nothing for a file that has none, or that is open already.
  std::optional<SettingWords> recall(const InputSpec& spec) const;

  /// Whether a folder's gaps were last closed. Nothing for one that has not been seen.
  std::optional<bool> closed_gaps(const InputSpec& spec) const;

 private:
  void follow();
  void store();

  const Workspace& workspace_;
  PreferenceStore& preferences_;
  std::optional<Preferences::View> latest_;  ///< Of the open file.
};

}  // namespace hopscope
