#pragma once

#include <QTimer>
#include <QWidget>

namespace hopscope {

/// A panel that redraws itself from the model, but only while it can be seen, and never ahead of the picture:
/// changes in quick succession make one refresh.
class Panel : public QWidget {
 public:
  explicit Panel(int delay_ms = 40) {
    timer_.setSingleShot(true);
    timer_.setInterval(delay_ms);
    connect(&timer_, &QTimer::timeout, this, [this] { refresh(); });
  }

  void invalidate() {
    if (isVisible() && !timer_.isActive()) timer_.start();
  }
  /// Like invalidate, but waits for a pause, so that a drag keeps the GUI thread to itself.
  void postpone() {
    if (isVisible()) timer_.start();
  }
  bool is_stale() const { return timer_.isActive(); }

 protected:
  virtual void refresh() = 0;
  void showEvent(QShowEvent* /*event*/) override { timer_.start(); }
  void resizeEvent(QResizeEvent* /*event*/) override { invalidate(); }

 private:
  QTimer timer_;
};

}  // namespace hopscope
