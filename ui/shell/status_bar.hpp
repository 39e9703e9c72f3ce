#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QStatusBar>

#include "ui/model/task.hpp"
#include "ui/shell/shell_models.hpp"

namespace hopscope {

class ActivityBar;

/// The readout at the pointer; work that takes long, with a way to cancel it; the path in use with its time; and a few
/// controls.
class StatusBar : public QStatusBar {
  Q_OBJECT
 public:
  explicit StatusBar(ShellModels& models);

  /// What a feature has read at the pointer. It follows the level.
  void set_pointer_note(const QString& note) {
    pointer_note_ = note;
    show_readout();
  }

  /// To the left of those that were added before, at the right end.
  void add_control(QWidget* control) { controls_->insertWidget(0, control); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  /// It lies in the picture's own memory, for which the GUI thread must not wait.
  void read_hue();
  void show_readout();
  void show_path();
  void show_activities();

  ShellModels& models_;
  QLabel* readout_;
  QLabel* path_;
  QBoxLayout* controls_ = new QHBoxLayout;
  QString pointer_note_;
  QString hue_at_pointer_;
  Task reading_hue_;
  std::vector<ActivityBar*> activity_bars_;
};

}  // namespace hopscope
