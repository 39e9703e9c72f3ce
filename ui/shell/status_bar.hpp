#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/shell/shell_models.hpp"

namespace hopscope {

class ActivityBar;

/// The readout at the pointer; work that takes long, with a way to cancel it; and the path in use with its time.
class StatusBar : public QStatusBar {
  Q_OBJECT
 public:
  explicit StatusBar(ShellModels& models);

  /// What a feature has read at the pointer. It follows the level.
  void set_pointer_note(const QString& note) {
    pointer_note_ = note;
    show_readout();
  }

 private:
  void show_readout();
  void show_path();
  void show_activities();

  ShellModels& models_;
  QLabel* readout_;
  QLabel* path_;
  QString pointer_note_;
  std::vector<ActivityBar*> activity_bars_;
};

}  // namespace hopscope
