#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Exporting and copying the picture.
namespace hopscope {

struct FigureModels {
  Activities& activities;
  Engine& engine;
};
using FigureParts = FeatureParts<FigureModels>;

void add_figure_feature(const FigureParts& parts);

QDialog* make_export_dialog(const ExportPlan& plan, FigureModels& models, QWidget* parent,
                            const std::function<void(const ExportPlan&)>& save);

}  // namespace hopscope
