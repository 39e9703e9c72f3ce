#pragma once

#include "ui/figure/axis_painter.hpp"

namespace hopscope {

/// Levels against time or frequency, as plain values.
struct LinePlot {
  struct Line {
    /// x is a fraction of the axis, and y in the unit. A y that is NaN breaks the line.
    std::vector<QPointF> points;
  };

  std::vector<Line> lines;  ///< The first stands out.
  AxisPainter::Make across;
  std::string unit;
  /// For values that are not levels. Otherwise it suits the lines.
  std::optional<DbRange> range = std::nullopt;

  /// With its axes, all within the rectangle.
  void paint(Ink& ink, const QRect& rect) const;
};

}  // namespace hopscope
