#pragma once

#include "engine/survey/call_counts.hpp"
#include "ui/figure/export.hpp"

namespace hopscope {

/// Calls for each recorded hour, with a panel for each name: bars, or for hours a map of day against hour. Time without
/// a recording is shaded, so that it differs from time without a call.
struct CountPlot {
  CallCounts::Tallies tallies;
  CountPeriod period = CountPeriod::hour;
  std::vector<std::optional<std::string>> names = {std::nullopt};  ///< Nothing stands for all together.
  std::string title = {};  ///< With the caption. Where both are empty, one panel has no heading either.
  std::string caption = {};

  static std::string title_for(CountPeriod period);
  /// How much was recorded, and what the shading means.
  std::string caption_for(std::optional<double> least_score) const;

  /// The period that lies at a point of a figure this large, recorded or not.
  std::optional<std::int64_t> period_at(QPointF position, QSize size, const Style& style) const;

  void paint(QPainter& painter, QSize size, const Style& style) const;
  /// Throws UsageError for a page that is too small, and FileError.
  void write(const Page& page, FigureFormat format, OutputFile& output) const;
};

}  // namespace hopscope
