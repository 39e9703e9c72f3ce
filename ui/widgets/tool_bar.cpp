#include "ui/widgets/tool_bar.hpp"

#include <QEvent>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

ToolBar::ToolBar() {
  setMinimumWidth(1);  // A narrow window loses the texts, and then the bar's end.
  menus_->setNativeMenuBar(false);
  menus_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(4, 4, gap_px, 3);
  layout->setSpacing(0);
  layout->addWidget(menus_, 0, Qt::AlignVCenter);
  for (const Group group : {Group::opening, Group::settings, Group::playing, Group::tools, Group::search, Group::end}) {
    auto* const widget = groups_.emplace_back(new QWidget);
    auto* const own = new QHBoxLayout(widget);
    own->setContentsMargins({});
    own->setSpacing(2);
    if (group == Group::opening || group == Group::playing || group == Group::tools) {
      own->addSpacing(gap_px);
      own->addWidget(dividing_line(Qt::Vertical));
      own->addSpacing(gap_px);
    }
    if (group == Group::search) layout->addStretch();
    layout->addWidget(widget);
  }
}

QToolButton* ToolBar::add_button(Group group, QAction* action, const char* icon, const QString& text,
                                 const QString& tip, Text shown) {
  if (icon != nullptr) action->setIcon(themed_icon(icon));
  action->setIconVisibleInMenu(false);
  action->setIconText(text);
  const QString key = action->shortcut().toString(QKeySequence::NativeText);
  action->setToolTip(key.isEmpty() ? tip : QString("%1 (%2)").arg(tip, key));

  QToolButton* const button = flat_button(text, {});
  button->setDefaultAction(action);
  if (action->menu() != nullptr) button->setPopupMode(QToolButton::InstantPopup);
  if (icon != nullptr) button->setToolButtonStyle(Qt::ToolButtonIconOnly);
  if (icon != nullptr && shown == Text::if_room) with_text_.push_back(button);
  add_widget(group, button);
  return button;
}

void ToolBar::add_widget(Group group, QWidget* widget) {
  groups_.at(static_cast<std::size_t>(group))->layout()->addWidget(widget);
}

void ToolBar::set_has_input(bool has_input) {
  for (const Group group : {Group::settings, Group::playing, Group::tools, Group::end})
    groups_.at(static_cast<std::size_t>(group))->setVisible(has_input);
}

bool ToolBar::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) fit();
  return QWidget::event(event);
}

void ToolBar::fit() {
  constexpr int padding_px = 8;  // More than a style adds, or the texts would come and go without end.
  int needed_px = sizeHint().width();
  for (const QToolButton* button : with_text_) {
    if (button->toolButtonStyle() == Qt::ToolButtonIconOnly && button->isVisibleTo(this))
      needed_px += fontMetrics().horizontalAdvance(button->text() + "  ") + padding_px;
  }
  for (QToolButton* const button : with_text_)
    button->setToolButtonStyle(needed_px <= width() ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
}

}  // namespace hopscope
