#pragma once

#include "ui/model/preference_store.hpp"
#include "ui/shell/window_parts.hpp"

namespace hopscope {

/// The switches of the panels, and named layouts of them.
struct LayoutModels {
  PreferenceStore& preferences;
};
using LayoutParts = FeatureParts<LayoutModels>;

void add_layout_feature(const LayoutParts& parts);

}  // namespace hopscope
