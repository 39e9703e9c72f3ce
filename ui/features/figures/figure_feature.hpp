#pragma once

#include "engine/scan/engine.hpp"
#include "ui/features/figures/figure_draft.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Exporting and copying the picture.
namespace hopscope {

struct FigureModels {
  PreferenceStore& preferences;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  FigureDraft draft{preferences};
};
using FigureParts = FeatureParts<FigureModels>;

void add_figure_feature(const FigureParts& parts);

using SaveFigure = std::function<void(const FigureCommand& command)>;
/// For the draft with these panels.
QDialog* make_export_dialog(const std::vector<PanelCommand>& on_show, FigureModels& models, QWidget* parent,
                            const SaveFigure& save);

}  // namespace hopscope
