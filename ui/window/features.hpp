#pragma once

#include <QMainWindow>

#include "ui/canvas/canvas.hpp"
#include "ui/panels/translate.hpp"
#include "ui/window/actions.hpp"
#include "ui/window/docks.hpp"
#include "ui/window/opener.hpp"
#include "ui/window/tool_bar.hpp"

/// Each feature adds its own menu and actions to the window, from a file of its own.
namespace hopscope {

/// What a feature may use. All of it lasts as long as the window, so a copy can be kept in an action.
struct WindowParts {
  Context& context;
  QMainWindow& window;
  Actions& actions;
  ToolBar& tools;
  QMenu& picture_menu;  ///< What a right click on the picture offers.
  Canvas& canvas;
  Docks& docks;
  Saver& saver;
  LiveInput& live;
  LeaveGuard& guard;
  Opener& opener;
};

void add_file_feature(const WindowParts& parts);
/// Part of the file's, with all that concerns the panels of files and days.
void add_file_steps(QMenu* menu, const WindowParts& parts);
void add_view_feature(const WindowParts& parts);
/// Part of the view's.
void add_waveform_menu(QMenu* menu, const WindowParts& parts);
void add_analysis_feature(const WindowParts& parts);
void add_sound_feature(const WindowParts& parts);
void add_label_feature(const WindowParts& parts);
void add_measure_feature(const WindowParts& parts);
void add_search_feature(const WindowParts& parts);
void add_track_feature(const WindowParts& parts);
void add_panel_feature(const WindowParts& parts);
/// Last, since it lists the others' keys.
void add_help_feature(const WindowParts& parts);

/// For a CSV file, beside the recording unless the user chooses otherwise.
void ask_table_path(const WindowParts& parts, const QString& title, const QString& suffix,
                    const std::function<void(const std::filesystem::path&)>& chosen);

}  // namespace hopscope
