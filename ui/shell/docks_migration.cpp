#include "ui/shell/docks_migration.hpp"

#include <QDockWidget>
#include <QMainWindow>

namespace hopscope {

Actions::Stored with_docks_migrated(Actions::Stored stored) {
  if (!stored.contains("docks") || stored.contains("sidebar")) return stored;

  struct Heir {
    const char* dock;
    const char* key;
    const char* value;
  };
  // Where several were open, the later one wins.
  constexpr auto heirs = std::to_array<Heir>({{"controls", "sidebar", "display"},
                                              {"tracks", "sidebar", "display"},
                                              {"inspector", "sidebar", "window"},
                                              {"properties", "sidebar", "measure"},
                                              {"selection", "sidebar", "measure"},
                                              {"spectrum", "drawer", "spectrum"},
                                              {"timing", "drawer", "timing"},
                                              {"levels", "drawer", "levels"},
                                              {"files", "drawer", "files"},
                                              {"labels", "drawer", "labels"}});
  QMainWindow old_window;
  for (const Heir& heir : heirs) {
    auto* const dock = new QDockWidget(&old_window);
    dock->setObjectName(heir.dock);
    old_window.addDockWidget(Qt::BottomDockWidgetArea, dock);
    dock->hide();
  }
  constexpr int old_version = 1;
  old_window.restoreState(QByteArray::fromBase64(stored.at("docks").c_str()), old_version);
  for (const Heir& heir : heirs) {
    if (!old_window.findChild<QDockWidget*>(heir.dock)->isHidden()) stored[heir.key] = heir.value;
  }
  return stored;
}

}  // namespace hopscope
