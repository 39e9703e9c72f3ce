#pragma once

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenu>

#include "ui/canvas/canvas.hpp"
#include "ui/shell/opener.hpp"
#include "ui/shell/panels.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/widgets/actions.hpp"
#include "ui/widgets/tool_bar.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// Features add their items in the order in which they are added themselves.
struct Menus {
  QMenu& file;
  QMenu& exports;  ///< In the file menu.
  QMenu& edit;
  QMenu& view;
  QMenu& play;
  QMenu& analyse;
  QMenu& help;
  /// Not on show: its submenus hold the steps that only the keys and the command search offer.
  QMenu& unlisted;
};

/// The places in a window where a feature can put things, and the ways in and out of it. All of it lasts as long as the
/// window, so a copy can be kept in an action.
struct WindowParts {
  QMainWindow& window;
  Menus menus;
  Actions& actions;
  ToolBar& tools;
  QMenu& picture_menu;  ///< What a right click on the picture offers.
  QMenu& box_actions;   ///< What the card beside a selection offers.
  QBoxLayout& strip;    ///< Below the toolbar, from one side of the window to the other.
  QBoxLayout& bars;     ///< Above the picture.
  Canvas& canvas;
  Panels& panels;
  StatusBar& status;
  Saver& saver;
  LiveInput& live;
  LeaveGuard& guard;
  Opener& opener;
};

/// All that one feature is given: those parts, and the models that it uses, which outlive the window.
template <class Models>
struct FeatureParts : WindowParts {
  Models& models;
};

/// For a CSV file, beside the recording unless the user chooses otherwise.
inline void ask_table_path(const WindowParts& parts, const QString& title, const QString& suffix,
                           const std::function<void(const std::filesystem::path&)>& chosen) {
  ask_save_path(&parts.window, title, parts.saver.suggested_name(suffix), {{tr("Table"), "csv"}},
                [chosen](const std::filesystem::path& path, int) { chosen(path); });
}

}  // namespace hopscope
