#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/model/context.hpp"

namespace hopscope {

class ActivityBar;

/// The readout at the pointer; work that takes long, with a way to cancel it; and the path in use with its time.
class StatusBar : public QStatusBar {
  Q_OBJECT
 public:
  explicit StatusBar(Context& context);

 private:
  void show_readout();
  void show_path();
  void show_activities();

  Context& context_;
  QLabel* readout_;
  QLabel* path_;
  std::vector<ActivityBar*> activity_bars_;
};

}  // namespace hopscope
