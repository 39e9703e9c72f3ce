#pragma once

#include <QDialog>

#include "engine/session/engine.hpp"
#include "ui/figure/render_command.hpp"
#include "ui/model/workspace.hpp"

/// Each dialog deletes itself when it closes, and none blocks.
namespace hopscope {

/// Every change goes to the workspace at once.
QDialog* make_generator_dialog(Workspace& workspace, QWidget* parent);
QDialog* make_sweep_dialog(Workspace& workspace, QWidget* parent);
QDialog* make_raw_dialog(QWidget* parent, const std::function<void(const PcmFormat&)>& chosen);

/// What an export needs.
struct ExportPlan {
  RenderCommand command;
  Scene scene;

  /// No command line describes a comparison, or sound that is not in a file.
  bool has_command() const { return !scene.panes.front().caption_has_settings && !command.input->spec.is_live(); }
};
QDialog* make_export_dialog(const ExportPlan& plan, Engine& engine, QWidget* parent,
                            const std::function<void(const ExportPlan&)>& save);

/// A titled dialog with a form in it.
QDialog* make_dialog(const QString& title, QWidget* parent);

}  // namespace hopscope
