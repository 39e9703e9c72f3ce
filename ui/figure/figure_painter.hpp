#pragma once

#include <functional>

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// All that a figure is painted from, but for its pictures. It only refers to them.
struct Painting {
  const Scene& scene;
  const FigureLayout& layout;
  const Style& style;
  QSize size;                   ///< Of the paper.
  std::vector<DbRange> ranges;  ///< One for each pane.
  /// Each waveform row shows the one in its own place, or else another of its signal.
  const std::vector<Trace>& traces;

  const Overlays& overlays;
};

/// The one way in which a figure is painted, on the screen and into PNG, SVG and PDF alike: paper, pictures,
/// waveforms, axes, overlays. Each of those has its own fastest way to draw the pictures, and so brings it along.
void paint_figure(QPainter& painter, const Painting& painting, const std::function<void()>& draw_pictures);

}  // namespace hopscope
