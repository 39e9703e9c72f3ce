#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/panel.hpp"

/// The selection's numbers, and a table of those of all labels.
namespace hopscope {

struct MeasureModels {
  Workspace& workspace;
  Readings& readings;
  LabelStore& labels;
  Messages& messages;
  Engine& engine;

  const ViewState& state() const { return workspace.state(); }
};
using MeasureParts = FeatureParts<MeasureModels>;

void add_measure_feature(const MeasureParts& parts);

/// The card beside the selection: its duration, band and peak, and a button for each of these actions.
CardSource box_card(const MeasureModels& models, const QMenu& actions);
Panel* make_selection_panel(MeasureModels& models);

}  // namespace hopscope
