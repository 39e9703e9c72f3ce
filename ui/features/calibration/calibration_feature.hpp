#pragma once

#include "ui/model/activities.hpp"
#include "ui/model/note_keeper.hpp"
#include "ui/model/preference_store.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Levels in physical units.
namespace hopscope {

struct CalibrationModels {
  Workspace& workspace;
  Readings& readings;
  NoteKeeper& notes;
  PreferenceStore& preferences;
  Activities& activities;

  const ViewState& state() const { return workspace.state(); }
};
using CalibrationParts = FeatureParts<CalibrationModels>;

void add_calibration_feature(const CalibrationParts& parts);

struct CalibrationChoice {
  SharedCalibration calibration;
  bool is_for_folder = false;
  std::string name;  ///< To save it under, if any.
};
/// For the active side, which needs an input.
QDialog* make_calibration_dialog(CalibrationModels& models, QWidget* parent,
                                 const std::function<void(const CalibrationChoice&)>& chosen);

}  // namespace hopscope
