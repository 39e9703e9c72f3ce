#pragma once

#include <QPainter>
#include <span>

#include "engine/waveform/tracer.hpp"
#include "ui/figure/style.hpp"

namespace hopscope {

struct Chip {
  QString text;
  QPointF corner;
  QSizeF size;  ///< From Ink::chip_size.
};

/// The few kinds of mark that all of a figure is made of, in device pixels.
class Ink {
 public:
  Ink(QPainter& painter, const Style& style) : painter_(painter), style_(style) {}

  QPainter& painter() { return painter_; }
  const Style& style() const { return style_; }

  /// On one line, centred in the box's height. Text that is too wide gets smaller, and at last loses its middle.
  void text(const QString& text, const QRectF& box, Qt::Alignment alignment, const QColor& colour, bool bold = false);
  /// A bold title, and a faint caption after it.
  void header(const std::string& title, const std::string& caption, const QRectF& box);
  /// Reading upwards, centred beside a rectangle.
  void upright_text(const QString& words, int centre_x, const QRect& along);
  /// Many at once, much faster than one by one.
  void fill(std::vector<QRect> rects, const QColor& colour);
  /// The same in a light colour with a dark edge, visible on any picture. They are cut to `bounds`.
  void fill_edged(std::vector<QRect> rects, const QRect& bounds, const QColor& colour);
  /// A hairline just outside the rectangle.
  void border(const QRect& rect);

  /// Text on a dark plate, readable on any picture. `corner` is its top left; it is slid to stay inside `bounds`.
  void chip(const QString& text, QPointF corner, const QRectF& bounds, const QColor& colour = Qt::white);
  /// Many that do not overlap, much faster than one by one.
  void chips(std::span<const Chip> chips, const QRectF& bounds, const QColor& colour);
  /// The plate that a chip with this text needs.
  static QSizeF chip_size(const QString& text, const Style& style);

  /// A light line with a dark edge, visible on any picture. It is cut to `bounds` here, since SVG output has no clips.
  void outline(const QRectF& rect, const QRectF& bounds, const QColor& colour) { outlines({&rect, 1}, bounds, colour); }
  void outlines(std::span<const QRectF> rects, const QRectF& bounds, const QColor& colour);

  /// A waveform from x = `left` to `right`, which may lie outside the rectangle. `ends` are the values at its bottom
  /// and its top.
  void trace(const Trace& trace, const QRect& rect, double left, double right, Extremes ends, const QColor& colour);
  /// The faint ground behind a waveform.
  void trace_plate(const QRect& rect);

 private:
  QPainter& painter_;
  const Style& style_;
};

/// With a true minus sign.
QString signed_number(double value, int decimals);
/// Users' text on one line, without the control characters that XML cannot hold.
QString display_text(const std::string& utf8);

}  // namespace hopscope
