#pragma once

#include "ui/model/activities.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/loader.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/tier_editing.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Tiers of intervals and points, as in a TextGrid.
namespace hopscope {

struct TierModels {
  Workspace& workspace;
  Navigator& navigator;
  LabelStore& labels;
  TierEditing& tiers;
  Loader& loader;
  Activities& activities;

  const ViewState& state() const { return workspace.state(); }
};
using TierParts = FeatureParts<TierModels>;

void add_tier_feature(const TierParts& parts);

}  // namespace hopscope
