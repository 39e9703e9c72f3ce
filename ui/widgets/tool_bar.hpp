#pragma once

#include <QBoxLayout>
#include <QMenuBar>
#include <QToolButton>

namespace hopscope {

/// The window's top line: the menus, and buttons for the actions that most people need.
class ToolBar : public QWidget {
  Q_OBJECT

 public:
  /// From left to right. Only `opening` and `search` show while nothing is open.
  enum class Group { opening, settings, playing, tools, search, end };
  enum class Text { if_room, never };

  ToolBar();

  QMenuBar& menus() { return *menus_; }

  /// The tooltip ends with the action's key. Without an icon the button shows its text alone.
  QToolButton* add_button(Group group, QAction* action, const char* icon, const QString& text, const QString& tip,
                          Text shown = Text::if_room);
  void add_widget(Group group, QWidget* widget);
  void set_has_input(bool has_input);

 protected:
  bool event(QEvent* event) override;

 private:
  /// Shows the buttons' texts beside their icons for as long as all then fits.
  void fit();

  QMenuBar* menus_ = new QMenuBar;
  std::vector<QWidget*> groups_;
  std::vector<QToolButton*> with_text_;
};

}  // namespace hopscope
