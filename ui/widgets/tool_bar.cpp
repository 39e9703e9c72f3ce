#include "ui/widgets/tool_bar.hpp"

#include <QEvent>
#include <QMenu>
#include <QToolButton>

#include "ui/widgets/icons.hpp"

namespace hopscope {

ToolBar::ToolBar(const char* name, const QString& title, QMainWindow& window) : QToolBar(title), window_(window) {
  setObjectName(name);
  setMovable(false);
  setIconSize({20, 20});
  toggleViewAction()->setVisible(false);
  window.addToolBar(this);
}

void ToolBar::add_button(QAction* action, const char* icon, const QString& text, const QString& tip) {
  if (icon != nullptr) action->setIcon(themed_icon(icon));
  action->setIconVisibleInMenu(false);
  action->setIconText(text);
  const QString key = action->shortcut().toString(QKeySequence::NativeText);
  action->setToolTip(key.isEmpty() ? tip : QString("%1 (%2)").arg(tip, key));
  addAction(action);

  auto* const button = qobject_cast<QToolButton*>(widgetForAction(action));
  button->setAccessibleName(text);
  button->setFocusPolicy(Qt::TabFocus);
  if (action->menu() != nullptr) button->setPopupMode(QToolButton::InstantPopup);
}

void ToolBar::show_texts_if_room() { window_.installEventFilter(this); }

bool ToolBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) fit();
  return false;
}

void ToolBar::fit() {
  int needed_px = 0;
  for (const ToolBar* bar : window_.findChildren<ToolBar*>(Qt::FindDirectChildrenOnly))
    needed_px += bar->sizeHint().width();

  if (toolButtonStyle() == Qt::ToolButtonTextBesideIcon) {
    if (needed_px > window_.width()) setToolButtonStyle(Qt::ToolButtonIconOnly);
    return;
  }
  constexpr int padding_px = 12;  // More than a style adds, or the texts would come and go without end.
  for (const QAction* action : actions()) {
    if (!action->isSeparator()) needed_px += fontMetrics().horizontalAdvance(action->iconText() + "  ") + padding_px;
  }
  if (needed_px <= window_.width()) setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

}  // namespace hopscope
