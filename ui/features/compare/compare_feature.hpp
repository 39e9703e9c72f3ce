#pragma once

#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Two settings or two inputs side by side, and sweeps.
namespace hopscope {

struct CompareModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;
  Messages& messages;
  Engine& engine;
  Task aligning{activities, QObject::tr("Aligning"), Priority::interactive};

  const ViewState& state() const { return workspace.state(); }
};
using CompareParts = FeatureParts<CompareModels>;

void add_compare_feature(const CompareParts& parts);

/// Matches A to B in the background, or undoes that.
void toggle_alignment(CompareModels& models);
/// Above the picture while two sides are compared: which is edited, and how they are shown.
QWidget* make_compare_bar(const CompareParts& parts);
/// `chosen` gets axes that suit the present settings.
QDialog* make_sweep_dialog(const Workspace& workspace, QWidget* parent,
                           const std::function<void(const std::vector<SweepAxis>&)>& chosen);

}  // namespace hopscope
