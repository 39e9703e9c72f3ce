#pragma once

#include "engine/levels/level_report.hpp"
#include "ui/figure/export.hpp"
#include "ui/figure/line_plot.hpp"

namespace hopscope {

/// One plot of a noise report. The panel and every export paint from one of these.
struct LevelPlot {
  LevelReport report;
  AxisPainter::Make across;
  std::string title = {};
  std::string caption = {};

  /// With a caption that names the weighting, the band and the averaging times.
  static LevelPlot of(LevelReport report, const std::shared_ptr<const Input>& input, bool wants_clock);

  void paint(QPainter& painter, QSize size, const Style& style) const;
  /// As PNG, SVG or PDF. Throws UsageError where the page has no room, and FileError.
  void write(const Page& page, FigureFormat format, OutputFile& output) const;
};

}  // namespace hopscope
