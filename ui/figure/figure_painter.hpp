#pragma once

#include <QPainter>

#include "engine/dsp/ticks.hpp"
#include "ui/figure/scene.hpp"

namespace hopscope {

/// Paints all of a figure except the pictures, on the screen and into PNG, SVG and PDF alike.
class FigurePainter {
 public:
  FigurePainter(QPainter& painter, const Scene& scene, const FigureLayout& layout, const Style& style)
      : painter_(painter), scene_(scene), layout_(layout), style_(style) {}

  /// Title, captions, axes and colour bar.
  void frame(DbRange range);
  /// What lies on the pictures: labels, and the channels' names.
  void annotations();

  /// Text on a dark plate, readable on any picture. `corner` is its top left; it is slid to stay inside `bounds`.
  void chip(const QString& text, QPointF corner, const QRectF& bounds, const QColor& colour = Qt::white);
  /// A light line with a dark edge, visible on any picture.
  void outline(const QRectF& rect, const QColor& colour);

 private:
  std::string settings_of(const Pane& pane) const;
  void header();
  void time_ticks(const QRect& pane, const Pane& source, bool labelled);
  void value_ticks(const std::vector<Tick>& ticks, const QRect& beside, Qt::Edge edge, bool labelled, int overhang);
  void colour_bar(DbRange range);
  void labels(const FigureLayout::Lane& lane);
  Axis vertical_axis(const QRect& lane) const;
  void border(const QRect& rect);
  void text(const QString& text, const QRectF& box, Qt::Alignment alignment, const QColor& colour, bool bold = false);
  void upright_text(const QString& text, int centre_x, const QRect& along);

  QPainter& painter_;
  const Scene& scene_;
  const FigureLayout& layout_;
  const Style& style_;
};

/// Users' text on one line, without the control characters that XML cannot hold.
QString display_text(const std::string& utf8);

/// Whether a label belongs on a lane: on its own channel's, or on any where channels are not stacked.
bool shows_on(const Label& label, const Pane& pane, Channel lane);

}  // namespace hopscope
