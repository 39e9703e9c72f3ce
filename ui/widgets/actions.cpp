#include "ui/widgets/actions.hpp"

#include "engine/settings/option_table.hpp"
#include "ui/figure/ink.hpp"

namespace hopscope {

QString menu_text(const std::string& text) { return display_text(text).replace('&', "&&"); }

QAction* Actions::add_anytime(QMenu* menu, const QString& text, const QKeySequence& key, const Act& act) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  connect(action, &QAction::triggered, action, act);
  return action;
}

QAction* Actions::add(QMenu* menu, const QString& text, const QKeySequence& key, const Act& act) {
  QAction* action = add_anytime(menu, text, key, act);
  const auto follow_input = [&workspace = workspace_, action] { action->setEnabled(workspace.state().has_input()); };
  workspace_.on_change(Aspect::recording, action, follow_input);
  follow_input();
  return action;
}

QAction* Actions::add_switch(QMenu* menu, const QString& text, const QKeySequence& key, const Switch& act) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  action->setCheckable(true);
  connect(action, &QAction::triggered, action, act);
  return action;
}

QAction* Actions::add_stored_switch(const char* name, QMenu* menu, const QString& text, const QKeySequence& key,
                                    const Switch& act) {
  return stored_[name] = add_switch(menu, text, key, act);
}

QAction* Actions::add_appearance_switch(QMenu* menu, const char* option, const QKeySequence& key,
                                        bool Appearance::*flag) {
  Workspace& workspace = workspace_;
  QAction* action = add_switch(menu, find_option(option)->title, key, [&workspace, flag](bool on) {
    workspace.change(edit_appearance, [&](Appearance& look) { look.*flag = on; });
  });
  workspace.on_change(Aspect::appearance, action,
                      [&workspace, action, flag] { action->setChecked(workspace.state().appearance.*flag); });
  return action;
}

void Actions::show_while(QAction* action, const std::function<bool(const ViewState&)>& applies) {
  const auto follow = [&workspace = workspace_, action, applies] { action->setVisible(applies(workspace.state())); };
  workspace_.on_change(Aspect::input | Aspect::arrangement | Aspect::appearance, action, follow);
  follow();
}

Actions::Stored Actions::stored_switches() const {
  Stored stored;
  for (const auto& [name, action] : stored_) stored[name] = action->isChecked() ? "true" : "false";
  return stored;
}

void Actions::restore_switches(const Stored& stored) {
  for (const auto& [name, action] : stored_) {
    if (stored.contains(name) && (stored.at(name) == "true") != action->isChecked()) action->trigger();
  }
}

}  // namespace hopscope
