#include "ui/features/help/commands.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QPointer>

namespace hopscope {
namespace {

QString without_mnemonics(QString text) { return text.replace("&&", "\n").remove('&').replace('\n', '&'); }

void add_actions(QMenu& menu, const QString& place, std::vector<Command>& commands) {
  for (QAction* const action : menu.actions()) {
    if (action->isSeparator() || !action->isEnabled() || !action->isVisible()) continue;
    const QString name = without_mnemonics(action->text()).section('\t', 0, 0);
    QMenu* const inner = action->menu();
    if (inner != nullptr && !inner->isEmpty()) {
      Q_EMIT inner->aboutToShow();
      add_actions(*inner, place.isEmpty() ? name : place + " › " + name, commands);
      continue;
    }
    // A menu that is filled only when it shows, such as that of the sound devices, is a command itself.
    const auto run = [action = QPointer(action)] {
      if (!action) return;
      action->menu() != nullptr ? action->menu()->popup(QCursor::pos()) : action->trigger();
    };
    commands.push_back({name, place, action->shortcut().toString(QKeySequence::NativeText), action->toolTip(), run});
  }
}

/// A button that stands for an action, or a tab, adds nothing to the menus' commands.
bool is_setting(const QWidget& control) {
  return !control.accessibleName().isEmpty() && control.isEnabled() &&
         (control.inherits("QComboBox") || control.inherits("QAbstractSpinBox") || control.inherits("QLineEdit") ||
          control.inherits("QAbstractSlider") || control.inherits("QCheckBox") || control.inherits("QPushButton"));
}

void add_setting(QWidget* control, const QString& place, Panels& panels, std::vector<Command>& commands) {
  const QString name = control->accessibleName();
  const auto add = [&](const QString& own_name, const std::function<void()>& run) {
    commands.push_back({own_name, place, {}, control->toolTip(), [alive = QPointer(control), run] {
                          if (alive) run();
                        }});
  };
  if (auto* const box = qobject_cast<QCheckBox*>(control)) return add(name, [box] { box->click(); });

  add(name, [control, &panels] {
    panels.reveal(*control);
    control->setFocus(Qt::TabFocusReason);
    if (auto* const button = qobject_cast<QPushButton*>(control)) button->click();
  });
  auto* const list = qobject_cast<QComboBox*>(control);
  for (int index = 0; list != nullptr && index < list->count(); ++index) {
    add(name + ": " + list->itemText(index), [list, index] {
      list->setCurrentIndex(index);
      Q_EMIT list->activated(index);
    });
  }
}

/// Lower is better. Nothing where a word is missing.
std::optional<int> rank_of(const Command& command, const QStringList& words) {
  const auto has_all = [&](const QString& text) {
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
  };
  if (has_all(command.name)) return command.name.startsWith(words.join(' '), Qt::CaseInsensitive) ? 0 : 1;
  if (has_all(command.name + ' ' + command.place + ' ' + command.key)) return 2;
  if (has_all(command.name + ' ' + command.place + ' ' + command.more_words)) return 3;
  return std::nullopt;
}

}  // namespace

std::vector<Command> commands_of(const WindowParts& parts) {
  std::vector<Command> commands;
  for (const QAction* const title : parts.tools.menus().actions()) {
    Q_EMIT title->menu()->aboutToShow();
    add_actions(*title->menu(), without_mnemonics(title->text()), commands);
  }
  add_actions(parts.menus.unlisted, {}, commands);
  if (!parts.canvas.isVisible()) return commands;

  const auto actions = static_cast<std::ptrdiff_t>(commands.size());
  for (QWidget* const control : parts.window.findChildren<QWidget*>()) {
    if (control->window() != &parts.window || !is_setting(*control)) continue;
    const Panels::Entry* const entry = parts.panels.entry_holding(*control);
    const bool applies =
        entry != nullptr ? control->isVisibleTo(&parts.panels.panel(entry->name)) : control->isVisible();
    const bool has_action = std::any_of(commands.begin(), commands.begin() + actions, [&](const Command& command) {
      return QString(command.name).remove("…") == control->accessibleName() && control->inherits("QAbstractButton");
    });
    if (applies && !has_action)
      add_setting(control, entry != nullptr ? entry->title : QString(), parts.panels, commands);
  }
  return commands;
}

std::vector<Command> matching(const std::vector<Command>& commands, const QString& typed) {
  const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
  std::multimap<int, const Command*> ranked;
  for (const Command& command : commands) {
    if (const auto rank = rank_of(command, words)) ranked.emplace(*rank, &command);
  }
  std::vector<Command> found;
  for (const auto& [rank, command] : ranked) found.push_back(*command);
  return found;
}

}  // namespace hopscope
