#pragma once

#include <QInputDialog>
#include <QMenu>

#include "ui/window/main_window.hpp"

namespace hopscope {

/// Every action of the main window, each in a menu with its key. The longer menus have a file each.
class Menus : public QObject {
  Q_OBJECT
 public:
  explicit Menus(MainWindow& window);

  /// The switches that last from one run to the next.
  std::map<std::string, std::string> state() const;
  void restore(const std::map<std::string, std::string>& state);

 private:
  /// In a menu, & marks a mnemonic and a tab the key.
  static QString menu_text(const std::string& text);
  static QInputDialog* input_dialog(QWidget* parent, const QString& title, const QString& label);

  enum class Needs { nothing, input };
  QAction* add(QMenu* menu, const QString& text, const QKeySequence& key, const std::function<void()>& act,
               Needs needs = Needs::input);
  /// With a `stored_as` name, the switch is remembered.
  QAction* add_switch(QMenu* menu, const QString& text, const QKeySequence& key, const std::function<void(bool)>& act,
                      const char* stored_as = nullptr);
  /// A switch that shows and sets a flag of the appearance.
  QAction* add_appearance_switch(QMenu* menu, const QString& text, const QKeySequence& key, bool Appearance::*flag);

  void add_file_menu(QMenu* menu);
  void add_view_menu(QMenu* menu);
  void add_navigation(QMenu* menu);
  void add_analysis_menu(QMenu* menu);
  void fill_presets(QMenu* menu);
  void add_listen_menu(QMenu* menu);
  void add_live_items(QMenu* menu);
  void add_label_menu(QMenu* menu);
  void add_panel_menu(QMenu* menu);
  void ask_preset_name();
  void ask_a4();
  void show_keys();

  MainWindow& window_;
  Workspace& workspace_;
  std::vector<QAction*> needing_input_;
  std::map<std::string, QAction*> stored_;
};

}  // namespace hopscope
