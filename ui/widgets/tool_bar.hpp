#pragma once

#include <QMainWindow>
#include <QToolBar>

namespace hopscope {

/// A fixed bar along a window's top, whose buttons are menu actions.
class ToolBar : public QToolBar {
  Q_OBJECT
 public:
  /// The name is stored with the window's layout, so it must never change.
  ToolBar(const char* name, const QString& title, QMainWindow& window);

  /// The tooltip ends with the action's key. Without an icon the button shows its text alone.
  void add_button(QAction* action, const char* icon, const QString& text, const QString& tip);
  /// Shows the buttons' texts beside their icons for as long as all the window's bars then fit.
  void show_texts_if_room();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void fit();

  QMainWindow& window_;
};

}  // namespace hopscope
