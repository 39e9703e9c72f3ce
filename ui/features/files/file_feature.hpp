#pragma once

#include "ui/model/loader.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/note_keeper.hpp"
#include "ui/model/preference_store.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/panel.hpp"

/// Opening and closing inputs, and what is known of them.
namespace hopscope {

struct FileModels {
  Workspace& workspace;
  NoteKeeper& notes;
  Loader& loader;
  PreferenceStore& preferences;
  Messages& messages;

  const ViewState& state() const { return workspace.state(); }
};
using FileParts = FeatureParts<FileModels>;

void add_file_feature(const FileParts& parts);

/// Its button of this object name does nothing until it is connected.
constexpr const char* overrides_button_name = "overrides";
Panel* make_properties_panel(FileModels& models);
/// For a file that does not say its rate. It shows a table's first rows, and also asks for a radio's centre frequency.
QDialog* make_rate_dialog(const FileError& error, QWidget* parent, const std::function<void(const Overrides&)>& chosen);
/// Of the dialog below, for this input.
QString overrides_title(const Input* input);
QDialog* make_overrides_dialog(const Input& input, QWidget* parent,
                               const std::function<void(const Overrides&)>& chosen);

}  // namespace hopscope
