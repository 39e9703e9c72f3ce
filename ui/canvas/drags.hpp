#pragma once

#include <QPointF>

#include "ui/canvas/canvas_models.hpp"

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
std::unique_ptr<Drag> start_panning(CanvasModels& models, QPointF from);
std::unique_ptr<Drag> start_selecting(CanvasModels& models, const PlacedRow& row, QPointF from);
std::unique_ptr<Drag> start_zooming(CanvasModels& models, const PlacedRow& row, QPointF from);
/// Moves these edges of the selection, and at the end those of the label that it stands for.
std::unique_ptr<Drag> start_adjusting(CanvasModels& models, const PlacedRow& row, QPointF from, Qt::Edges edges);
/// Of the current tier.
std::unique_ptr<Drag> start_moving_boundary(CanvasModels& models, const PlacedRow& row, QPointF from,
                                            double boundary_s);
std::unique_ptr<Drag> start_resizing_waveform(CanvasModels& models, QPointF from);
/// Moves the top or bottom of the dB range, or both.
std::unique_ptr<Drag> start_setting_contrast(CanvasModels& models, QPointF from, Qt::Edges ends);

}  // namespace hopscope
