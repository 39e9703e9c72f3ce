#pragma once

#include "engine/summaries/index_values.hpp"
#include "ui/figure/axis_painter.hpp"

/// What the colours of acoustic indices mean.
namespace hopscope {

/// In words, on one line.
void paint_index_key(Ink& ink, const QRect& line);
/// In numbers: three short bars in the place of a colour bar.
void paint_index_bars(AxisPainter& axes, const QRect& bar, double rate_hz, const Style& style);

/// For the pointer: "complexity 0.71, 1 − entropy 0.24, 12.0 events/min". Empty where they are not known.
QString indices_text(const IndexValues& values);

}  // namespace hopscope
