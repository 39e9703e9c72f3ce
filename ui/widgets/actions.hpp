#pragma once

#include <QMenu>

#include "ui/model/workspace.hpp"

namespace hopscope {

/// Makes the window's actions alike: each is in a menu, listed or not, with its key. Every feature adds its own.
class Actions : public QObject {
  Q_OBJECT
 public:
  using Act = std::function<void()>;
  using Switch = std::function<void(bool on)>;
  /// By the name that a switch is stored under: "true" or "false".
  using Stored = std::map<std::string, std::string>;

  explicit Actions(Workspace& workspace) : workspace_(workspace) {}

  /// It is enabled only while something is open.
  QAction* add(QMenu* menu, const QString& text, const QKeySequence& key, const Act& act);
  /// It is always enabled.
  static QAction* add_anytime(QMenu* menu, const QString& text, const QKeySequence& key, const Act& act);
  static QAction* add_switch(QMenu* menu, const QString& text, const QKeySequence& key, const Switch& act);
  /// A switch that lasts from one run to the next.
  QAction* add_stored_switch(const char* name, QMenu* menu, const QString& text, const QKeySequence& key,
                             const Switch& act);
  /// A switch that shows and sets the flag of the appearance behind this option.
  QAction* add_appearance_switch(QMenu* menu, const char* option, const QKeySequence& key, bool Appearance::*flag);

  /// Keeps an action out of sight and out of use, except while this holds.
  void show_while(QAction* action, const std::function<bool(const ViewState&)>& applies);

  Stored stored_switches() const;
  void restore_switches(const Stored& stored);

 private:
  Workspace& workspace_;
  std::map<std::string, QAction*> stored_;
};

/// Users' text for a menu, where & marks a mnemonic and a tab the key.
QString menu_text(const std::string& text);

}  // namespace hopscope
