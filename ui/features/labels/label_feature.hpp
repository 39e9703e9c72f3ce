#pragma once

#include "engine/scan/engine.hpp"
#include "ui/features/labels/label_figures.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/labelling.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/preference_store.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Making, editing, importing and exporting labels.
namespace hopscope {

struct LabelModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  LabelStore& labels;
  Labelling& labelling;
  PreferenceStore& preferences;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  LabelFigures label_figures{workspace, labels, activities, engine};

  const ViewState& state() const { return workspace.state(); }
};
using LabelParts = FeatureParts<LabelModels>;

void add_label_feature(const LabelParts& parts);

/// Marks each label's start and end frequency on its sound, for as long as `is_wanted` holds.
std::unique_ptr<Overlay> make_ends_overlay(const LabelModels& models, std::function<bool()> is_wanted);
/// `chosen` gets LabelReading's column names.
QDialog* make_columns_dialog(const UnknownColumns& table, QWidget* parent,
                             const std::function<void(const std::vector<std::string>&)>& chosen);
/// Offers the names of the active side's labels, and those that have keys.
void complete_names(QLineEdit* field, const LabelModels& models);
QDialog* make_name_keys_dialog(LabelModels& models, QWidget* parent);
/// Asks for one value, for a column of so many rows.
QDialog* make_rows_dialog(const QStringList& columns, int rows, QWidget* parent,
                          const std::function<void(int column, const QString& value)>& chosen);

}  // namespace hopscope
