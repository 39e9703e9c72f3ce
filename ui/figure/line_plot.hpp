#pragma once

#include "ui/figure/axis_painter.hpp"

namespace hopscope {

/// Levels against time or frequency, as plain values.
struct LinePlot {
  struct Line {
    /// x is a fraction of the axis, and y in dB. A y that is NaN breaks the line.
    std::vector<QPointF> points;
  };

  std::vector<Line> lines;  ///< The first stands out.
  AxisPainter::Make across;
  std::string unit;

  /// With its axes, all within the rectangle.
  void paint(Ink& ink, const QRect& rect) const;
};

}  // namespace hopscope
