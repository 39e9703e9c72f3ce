#pragma once

#include <QWidget>

#include "ui/canvas/canvas_models.hpp"
#include "ui/figure/ink.hpp"

namespace hopscope {

/// Above the canvas: the whole recording, with a box around the view that can be dragged.
class OverviewStrip : public QWidget {
  Q_OBJECT
 public:
  explicit OverviewStrip(CanvasModels& models, QWidget* parent = nullptr);

  /// In device pixels; empty while there are no panes to line up with.
  QRect trace_rect() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  RowMap map() const { return {trace_rect(), {models_.state().limits()}}; }
  void paint_coverage(Ink& ink, const Recording& recording) const;
  void paint_view_box(QPainter& painter) const;

  CanvasModels& models_;
  Qt::Edges dragged_edges_;
  double grab_offset_s_ = 0;  ///< From the view's start to the pointer, while the whole box is dragged.
};

}  // namespace hopscope
