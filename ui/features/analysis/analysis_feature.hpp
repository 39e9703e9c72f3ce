#pragma once

#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/preference_store.hpp"
#include "ui/model/sharpness_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Window, size, hop and the other settings, and presets of them.
namespace hopscope {

struct AnalysisModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  SharpnessModel& sharpness;
  PreferenceStore& preferences;
  Messages& messages;

  const ViewState& state() const { return workspace.state(); }
};
using AnalysisParts = FeatureParts<AnalysisModels>;

void add_analysis_feature(const AnalysisParts& parts);

}  // namespace hopscope
