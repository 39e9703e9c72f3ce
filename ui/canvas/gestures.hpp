#pragma once

#include <QMouseEvent>

#include "ui/canvas/canvas.hpp"

namespace hopscope {

/// Turns the mouse, wheel and touchpad on a canvas into changes of the workspace.
class Gestures : public QObject {
  Q_OBJECT
 public:
  Gestures(Canvas& canvas, Workspace& workspace, LabelStore& labels);

 Q_SIGNALS:
  void rename_requested();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Drag { none, pan, select, zoom, adjust, contrast };
  /// Where a press landed on a box. All four edges stand for the whole box.
  Qt::Edges edges_at(QPointF position, int lane, const Box& box) const;
  int label_at(QPointF position, int lane) const;
  /// The end of the colour bar nearest to a position on it, or both in its middle.
  Qt::Edges bar_ends_at(QPointF position) const;
  Box box_to(QPointF position) const;

  void press(const QMouseEvent& event, QPointF position);
  void move(QPointF position);
  void release(QPointF position);
  void hover(QPointF position);
  void adjust(QPointF position);
  void drag_contrast(QPointF position);
  void wheel(const QWheelEvent& event, QPointF position);
  void zoom(QPointF position, double factor, Qt::Orientation axis);

  Canvas& canvas_;
  Workspace& workspace_;
  LabelStore& labels_;
  Drag drag_ = Drag::none;
  bool moved_ = false;
  int lane_ = -1;
  QPointF pressed_at_;
  QPointF last_;
  Qt::Edges edges_;
  Box box_at_press_;
  DbRange range_at_press_;
};

}  // namespace hopscope
