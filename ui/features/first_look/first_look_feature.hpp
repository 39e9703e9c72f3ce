#pragma once

#include "ui/features/first_look/first_look_model.hpp"
#include "ui/shell/window_parts.hpp"

namespace hopscope {

/// Choosing the band and the channels of a recording's first picture, saying so, and taking it back.
struct FirstLookModels {
  Workspace& workspace;
  PictureModel& pictures;
  Activities& activities;

  FirstLookModel look{workspace, pictures, activities};

  const ViewState& state() const { return workspace.state(); }
};
using FirstLookParts = FeatureParts<FirstLookModels>;

void add_first_look_feature(const FirstLookParts& parts);

}  // namespace hopscope
