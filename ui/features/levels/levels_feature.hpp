#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Sound levels in bands over time.
namespace hopscope {

struct LevelsModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  const ViewState& state() const { return workspace.state(); }
};
using LevelsParts = FeatureParts<LevelsModels>;

/// The selection, or else the view of the active channel.
struct MeasuredBox {
  Signal signal;
  Box box;

  static MeasuredBox of(const ViewState& state);
};

void add_levels_feature(const LevelsParts& parts);

}  // namespace hopscope
