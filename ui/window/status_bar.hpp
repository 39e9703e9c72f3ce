#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>

#include "ui/canvas/canvas.hpp"

namespace hopscope {

/// The readout at the pointer; progress, with a way to cancel; and the path in use with its time.
class StatusBar : public QStatusBar {
  Q_OBJECT
 public:
  StatusBar(Workspace& workspace, Readings& readings, Canvas& canvas);

  /// Shows the latest of several activities. A negative fraction is not known; 1 ends the activity.
  void set_progress(const QString& activity, double fraction);

 Q_SIGNALS:
  void cancel_requested();

 private:
  void show_readout();
  void show_path();

  Workspace& workspace_;
  Readings& readings_;
  Canvas& canvas_;
  QLabel* readout_;
  QLabel* path_;
  QProgressBar* progress_;
  QWidget* cancel_;
  QStringList activities_;
  QTimer reveal_;
};

}  // namespace hopscope
