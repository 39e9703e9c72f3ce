#pragma once

#include "ui/canvas/canvas_models.hpp"
#include "ui/figure/figure_painter.hpp"

/// What the screen adds to a figure. None of it is exported.
namespace hopscope {

/// The figure's own overlays, and above them the selection, the cursor and playhead, the pointer, and a badge on
/// pictures that are not exact. They read the models each time they paint.
Overlays screen_overlays(const CanvasModels& models);

std::unique_ptr<Overlay> make_selection_overlay(const Workspace& workspace);
std::unique_ptr<Overlay> make_pointer_overlay(const Readings& readings, const MarkModel& marks);
std::unique_ptr<Overlay> make_window_shape_overlay(const CanvasModels& models);

/// The levels in view, beside the colour bar, with a handle on each of its ends.
void paint_histogram(QPainter& painter, const Painting& painting, DbRange range, const LevelHistogram& levels);
/// A short bar under each waveform, where a drag resizes it.
void paint_grips(QPainter& painter, const Painting& painting);

/// Above the frequency axis, while the recording has higher frequencies than are in view. A click there shows them.
void paint_sign_of_more(QPainter& painter, const Painting& painting);
/// Empty where there is none.
QRect sign_of_more(const Scene& scene, const FigureLayout& layout, const Style& style);

/// Whether the row is on axes of its own, and so has nothing to do with the active pane's selection and cursor.
inline bool is_apart(const RowView& view) { return view.pane.own && view.row.pane != view.scene.active_pane; }

/// For the playhead, the zoom box and the pointer's marks.
inline const QColor mark_colour(0x7FD8FF);

/// A hairline through a row at this time, if that is in view.
void paint_time_line(Ink& ink, const RowView& view, double seconds, const QColor& colour);

}  // namespace hopscope
