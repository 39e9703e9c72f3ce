#pragma once

#include <QMouseEvent>
#include <QPainter>
#include <QWidget>
#include <functional>

namespace hopscope {

/// Shows what a figure's painter draws. Sizes and positions are in device pixels.
class PlotView : public QWidget {
 public:
  std::function<void(QPainter& painter, QSize size)> paint;
  std::function<void(QPointF position)> on_click;
  /// Gets a position outside the view when the pointer leaves.
  std::function<void(QPointF position)> on_point;

  PlotView() { setMouseTracking(true); }
  QSize size_in_pixels() const { return size() * devicePixelRatioF(); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    paint(painter, size_in_pixels());
  }
  void mousePressEvent(QMouseEvent* event) override {
    if (on_click) on_click(event->position() * devicePixelRatioF());
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (on_point) on_point(event->position() * devicePixelRatioF());
  }
  void leaveEvent(QEvent* /*event*/) override {
    if (on_point) on_point({-1, -1});
  }
};

}  // namespace hopscope
