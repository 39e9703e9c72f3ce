#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Where the last picture's time went, and a race of the CPU against the GPU.
namespace hopscope {

struct TimingModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;
  Engine& engine;
};
using TimingParts = FeatureParts<TimingModels>;

void add_timing_feature(const TimingParts& parts);

}  // namespace hopscope
