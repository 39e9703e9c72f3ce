#pragma once

#include "engine/summaries/daily.hpp"
#include "ui/figure/export.hpp"

namespace hopscope {

/// A row for each day against the time of day, as plain values. The panel and every export paint from one of these.
struct DailyPlot {
  DailyLevels levels;
  Colormap colormap = Colormap::magma;
  std::optional<DbRange> db;  ///< Automatic where unset.
  std::string unit;
  std::string title;  ///< Above the plot, with the caption. Where both are empty there is no header.
  std::string caption;
  bool has_colour_bar = true;
  std::optional<double> index_rate_hz;  ///< Set where it shows indices, whose scale depends on the sample rate.

  /// Takes on what the request will give: its unit, or indices.
  void suit(const DailyRequest& request);

  /// "Strongest bin from 2 kHz to 8 kHz".
  static std::string caption_for(const DailyRequest& request);

  DbRange db_range() const;
  /// For the pointer.
  QString text_at(int day, int pixel) const;
  /// Where the days go, in device pixels. It does not depend on the levels.
  QRect area(QSize size, const Style& style) const;
  /// Between a point of that area and the seconds since the first midnight.
  double seconds_at(QPointF position, const QRect& area) const;
  /// The marks for a stretch of time: one rectangle, or up to three where it goes over midnight.
  std::vector<QRectF> rects_of(double from_s, double to_s, const QRect& area) const;

  void paint(QPainter& painter, QSize size, const Style& style) const;
  /// A bare page, and so .npy, has only the days. Throws FileError.
  void write(const Page& page, FigureFormat format, OutputFile& output) const;
};

}  // namespace hopscope
