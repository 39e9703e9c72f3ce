#pragma once

#include <QProgressBar>
#include <QPushButton>

#include "ui/model/activities.hpp"

namespace hopscope {

/// One piece of slow work in the status bar: its title, how far it is, and a button that cancels it.
class ActivityBar : public QWidget {
  Q_OBJECT
 public:
  explicit ActivityBar(Activities& activities);

  /// Empty while it is hidden.
  const QString& title() const { return title_; }
  void show_activity(const Activities::Activity& activity);
  void clear();

 private:
  QString title_;
  QProgressBar* progress_;
  QPushButton* cancel_;
};

}  // namespace hopscope
