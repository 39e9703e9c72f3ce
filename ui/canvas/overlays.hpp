#pragma once

#include "ui/figure/figure_painter.hpp"
#include "ui/model/readings.hpp"

namespace hopscope {

/// What the screen adds to a figure, beside the selection and the pointer. None of it is exported.
struct Marks {
  std::optional<Box> zoom_box;
  std::optional<double> playhead_s;
  bool harmonics = false;
  bool window_extent = false;
  QString badge;  ///< Says that the picture is a preview, or out of date.
};

class OverlayPainter {
 public:
  OverlayPainter(QPainter& painter, const Scene& scene, const FigureLayout& layout, const Style& style)
      : painter_(painter), figure_(painter, scene, layout, style), scene_(scene), layout_(layout), style_(style) {}

  /// The levels in view, beside the colour bar, with a handle on each of its ends.
  void histogram(const LevelHistogram& levels, DbRange range);
  /// `pointer_lane` is the lane under the pointer, or -1.
  void marks(const Workspace& workspace, const Readings& readings, const Marks& marks, int pointer_lane);

 private:
  void selection(const LaneMap& map, const Box& box);
  void crosshair(const LaneMap& map, const Spot& spot, const Pane& pane, const Marks& marks);
  void peak(const LaneMap& map, const Spot& spot, const Peak& peak, const Marks& marks);
  void vertical(const LaneMap& map, double seconds, const QColor& colour);
  void horizontal(const LaneMap& map, double hz, const QColor& colour);

  QPainter& painter_;
  FigurePainter figure_;
  const Scene& scene_;
  const FigureLayout& layout_;
  const Style& style_;
};

/// "1000.37 Hz   −6.02 dBFS   B5 +22¢".
QString peak_text(const Peak& peak, double a4_hz);
/// With a true minus sign.
QString signed_number(double value, int decimals);

}  // namespace hopscope
