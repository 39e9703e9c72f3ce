#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// How one channel or side follows from another: the delay, the transfer function and the coherence.
namespace hopscope {

struct TransferModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;
  Engine& engine;

  const ViewState& state() const { return workspace.state(); }
};
using TransferParts = FeatureParts<TransferModels>;

void add_transfer_feature(const TransferParts& parts);

}  // namespace hopscope
