#pragma once

#include <QPointF>

#include "ui/model/context.hpp"

namespace hopscope {

/// What moving the mouse does while a button is held. Positions are in the canvas's device pixels.
class Drag {
 public:
  virtual ~Drag() = default;
  virtual void move_to(QPointF position) = 0;
  /// The button was released after a move.
  virtual void finish(QPointF /*position*/) {}
  /// It cannot go on, and should take back what it has only shown so far.
  virtual void break_off() {}
};

// Each starts where the button was pressed.
std::unique_ptr<Drag> start_panning(Context& context, QPointF from);
std::unique_ptr<Drag> start_selecting(Context& context, const PlacedRow& row, QPointF from);
std::unique_ptr<Drag> start_zooming(Context& context, const PlacedRow& row, QPointF from);
/// Moves these edges of the selection, and at the end those of the label that it stands for.
std::unique_ptr<Drag> start_adjusting(Context& context, const PlacedRow& row, QPointF from, Qt::Edges edges);
/// Of the current tier.
std::unique_ptr<Drag> start_moving_boundary(Context& context, const PlacedRow& row, QPointF from, double boundary_s);
std::unique_ptr<Drag> start_resizing_waveform(Context& context, QPointF from);
/// Moves the top or bottom of the dB range, or both.
std::unique_ptr<Drag> start_setting_contrast(Context& context, QPointF from, Qt::Edges ends);

}  // namespace hopscope
