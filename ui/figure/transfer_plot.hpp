#pragma once

#include "engine/cross/transfer.hpp"
#include "ui/figure/export.hpp"

namespace hopscope {

/// Gain, phase and coherence against frequency. The panel and every export paint from one of these.
struct TransferPlot {
  Transfer transfer;
  Viewport view;      ///< Only its frequencies count.
  std::string title;  ///< Above the plots, with the caption. Where both are empty there is no header.
  std::string caption;

  /// Side by side on a wide page, and otherwise stacked.
  void paint(QPainter& painter, QSize size, const Style& style) const;
  /// As PNG, SVG or PDF. Throws UsageError where the page has no room, and FileError.
  void write(const Page& page, FigureFormat format, OutputFile& output) const;
};

}  // namespace hopscope
