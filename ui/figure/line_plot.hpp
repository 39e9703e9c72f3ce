#pragma once

#include "ui/figure/axis_painter.hpp"

namespace hopscope {

/// Levels against time or frequency, as plain values.
struct LinePlot {
  struct Line {
    /// x is a fraction of the axis, and y in the unit. A y that is NaN breaks the line.
    std::vector<QPointF> points;
    std::optional<QColor> colour = std::nullopt;
    bool is_dashed = false;
  };

  std::vector<Line> lines;  ///< The first stands out.
  AxisPainter::Make across;
  std::string unit;
  /// Where it is left open, it suits the lines as levels.
  std::optional<DbRange> range = std::nullopt;
  /// Paints the area under the lines.
  std::function<void(const QRect& area)> paint_ground = nullptr;

  /// Where the lines go.
  static QRect area_in(const QRect& rect, const Style& style);

  /// With its axes, all within the rectangle.
  void paint(Ink& ink, const QRect& rect) const;
};

}  // namespace hopscope
