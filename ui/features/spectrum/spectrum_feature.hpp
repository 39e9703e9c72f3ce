#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// The spectrum at the pointer or of the selection.
namespace hopscope {

struct SpectrumModels {
  Workspace& workspace;
  PictureModel& pictures;
  Readings& readings;
  Activities& activities;
  Engine& engine;

  const ViewState& state() const { return workspace.state(); }
};
using SpectrumParts = FeatureParts<SpectrumModels>;

void add_spectrum_feature(const SpectrumParts& parts);

}  // namespace hopscope
