#pragma once

#include <QMouseEvent>

#include "ui/canvas/canvas.hpp"
#include "ui/canvas/canvas_models.hpp"
#include "ui/canvas/drags.hpp"

namespace hopscope {

/// Turns the mouse, wheel and touchpad on a canvas into changes of the models. The canvas owns it.
/// Positions are in the canvas's device pixels.
class Gestures : public QObject {
  Q_OBJECT
 public:
  Gestures(Canvas& canvas, CanvasModels& models);

 Q_SIGNALS:
  void rename_requested();
  void menu_requested(QPoint on_screen);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  const FigureLayout& layout() const { return models_.pictures.layout(); }
  /// The end of the colour bar nearest to a position on it, or both in its middle.
  Qt::Edges bar_ends_at(QPointF position) const;
  std::optional<double> boundary_at(QPointF position) const;
  bool is_on_sign_of_more(QPointF position) const;
  bool is_under_waveform(QPointF position) const;
  Qt::Edges selection_edges_at(QPointF position) const;
  std::optional<LabelId> label_at(QPointF position) const;

  void activate_side_at(QPointF position);
  void press(const QMouseEvent& event, QPointF position);
  std::unique_ptr<Drag> drag_for(const QMouseEvent& event, QPointF position);
  void move(QPointF position);
  void release(QPointF position);
  void break_off_drag();
  void click(QPointF position);
  void double_click(const QMouseEvent& event, QPointF position);
  void show_cursor_shape(QPointF position);
  void wheel(const QWheelEvent& event, QPointF position);
  void zoom(QPointF position, double factor, Qt::Orientation axis);
  void read_at_pointer();

  Canvas& canvas_;
  CanvasModels& models_;
  std::optional<QPointF> pointer_;
  std::unique_ptr<Drag> drag_;
  QPointF pressed_at_;
  bool has_moved_ = false;  ///< Far enough since the press not to be a click.
  bool may_click_ = false;
};

}  // namespace hopscope
