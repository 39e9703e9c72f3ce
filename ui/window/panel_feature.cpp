#include <QMenuBar>

#include "ui/window/features.hpp"

namespace hopscope {

void add_panel_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Panels"));
  int number = 0;
  for (QDockWidget* dock : parts.docks.all()) {
    QAction* action = dock->toggleViewAction();
    action->setShortcut(QString("Ctrl+%1").arg(++number));
    QObject::connect(action, &QAction::triggered, dock, &QWidget::raise);
    menu->addAction(action);
  }
}

}  // namespace hopscope
