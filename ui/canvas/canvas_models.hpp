#pragma once

#include "ui/model/labelling.hpp"
#include "ui/model/marks.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/tier_editing.hpp"
#include "ui/model/trace_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// What the picture shows, and what its gestures change.
struct CanvasModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  Readings& readings;
  MarkModel& marks;
  TraceModel& traces;
  Labelling& labelling;
  TierEditing& tiers;

  const ViewState& state() const { return workspace.state(); }
};

}  // namespace hopscope
