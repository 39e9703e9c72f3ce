#pragma once

#include "ui/model/activities.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// The window's shape and response.
namespace hopscope {

struct InspectorModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;

  const ViewState& state() const { return workspace.state(); }
};
using InspectorParts = FeatureParts<InspectorModels>;

void add_inspector_feature(const InspectorParts& parts);

}  // namespace hopscope
