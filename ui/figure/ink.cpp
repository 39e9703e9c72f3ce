#include "ui/figure/ink.hpp"

#include <QFontMetricsF>
#include <QPaintEngine>

namespace hopscope {
namespace {

constexpr double chip_padding = 5;
constexpr double chip_height = 18;
constexpr QColor edge_colour(0, 0, 0, 150);

/// The top, bottom, left and right of a frame that lies inside `outer`. They do not overlap.
std::array<QRect, 4> sides_of(const QRect& outer, int width) {
  if (outer.width() <= 2 * width || outer.height() <= 2 * width) return {outer};
  const int inner_top = outer.top() + width;
  const int inner_height = outer.height() - 2 * width;
  return {QRect(outer.left(), outer.top(), outer.width(), width),
          QRect(outer.left(), inner_top + inner_height, outer.width(), width),
          QRect(outer.left(), inner_top, width, inner_height),
          QRect(outer.right() + 1 - width, inner_top, width, inner_height)};
}

void fill_all(QPainter& painter, std::vector<QRect> rects, const QColor& colour) {
  std::erase_if(rects, [](const QRect& rect) { return rect.isEmpty(); });
  if (rects.size() <= 4 || painter.paintEngine()->type() != QPaintEngine::OpenGL2) {
    for (const QRect& rect : rects) painter.fillRect(rect, colour);
    return;
  }

  // Qt draws stretched pixels at the last call's places unless something else has been drawn in between.
  painter.fillRect(rects.back(), colour);
  rects.pop_back();

  // With OpenGL each fill is a call to the driver, while any number of stretched pixels are one.
  QPixmap pixel(1, 1);
  pixel.fill(colour);
  std::vector<QPainter::PixmapFragment> fragments;
  fragments.reserve(rects.size());
  for (const QRectF rect : rects)
    fragments.push_back(QPainter::PixmapFragment::create(rect.center(), pixel.rect(), rect.width(), rect.height()));
  painter.drawPixmapFragments(fragments.data(), static_cast<int>(fragments.size()), pixel);
}

/// Takes out the middle, but never part of a number.
QString elided(const QString& text, const QFontMetricsF& metrics, double width) {
  const auto is_in_number = [&](qsizetype at) { return text[at].isDigit() || text[at] == '.' || text[at] == ':'; };
  const auto may_cut_before = [&](qsizetype at) {
    return at == 0 || at == text.size() || !(text[at].isLowSurrogate() || (is_in_number(at - 1) && is_in_number(at)));
  };
  constexpr qsizetype most_kept = 400;
  for (qsizetype kept = std::min(most_kept, text.size() / 2); kept > 0; --kept) {
    qsizetype head = kept;
    qsizetype tail = text.size() - kept;
    while (!may_cut_before(head)) --head;
    while (!may_cut_before(tail)) ++tail;
    QString shorter = text.left(head) + "…" + text.mid(tail);
    if (metrics.horizontalAdvance(shorter) <= width) return shorter;
  }
  return {};
}

}  // namespace

QString signed_number(double value, int decimals) {
  const double step = std::pow(10, -decimals);
  return QString::number(std::round(value / step) * step + 0.0, 'f', decimals)
      .replace('-', "−");  // Adding 0 drops a -0.
}

QString display_text(const std::string& utf8) {
  QString text = QString::fromStdString(utf8);
  for (QChar& c : text) {
    if (c.category() == QChar::Other_Control || c.unicode() >= 0xFFFE) c = ' ';
  }
  return text;
}

void Ink::text(const QString& text, const QRectF& box, Qt::Alignment alignment, const QColor& colour, bool bold) {
  constexpr int usual_size = 12;
  constexpr int least_size = 8;
  const auto fits = [&](int size) {
    return QFontMetricsF(style_.font(size, bold)).horizontalAdvance(text) <= box.width();
  };
  int size = usual_size;
  bool is_whole = fits(size);
  while (!is_whole && size > least_size) is_whole = fits(--size);

  painter_.setFont(style_.font(size, bold));
  painter_.setPen(colour);
  const QFontMetricsF metrics(painter_.font());
  const QString shown = is_whole ? text : elided(text, metrics, box.width());

  const double spare = box.width() - metrics.horizontalAdvance(shown);
  double x = box.left();
  if (alignment.testFlag(Qt::AlignRight)) x += spare;
  if (alignment.testFlag(Qt::AlignHCenter)) x += spare / 2;
  painter_.drawText(QPoint(qRound(x), qRound(box.center().y() + metrics.capHeight() / 2)), shown);
}

void Ink::header(const std::string& title, const std::string& caption, const QRectF& box) {
  const QString name = display_text(title);
  const double wanted = QFontMetricsF(style_.font(12, true)).horizontalAdvance(name) + 1;
  const double width = std::min(wanted, caption.empty() ? box.width() : box.width() / 2);
  text(name, {box.topLeft(), QSizeF(width, box.height())}, Qt::AlignLeft, style_.ink, true);
  text(display_text(caption), box.adjusted(width + (title.empty() ? 0 : style_.px(18)), 0, 0, 0), Qt::AlignLeft,
       style_.faint_ink);
}

void Ink::upright_text(const QString& words, int centre_x, const QRect& along) {
  painter_.save();
  painter_.translate(centre_x, along.center().y());
  painter_.rotate(-90);
  const double length = along.height() + style_.px(40);
  text(words, {-length / 2, -1, length, 2}, Qt::AlignHCenter, style_.ink);
  painter_.restore();
}

void Ink::fill(std::vector<QRect> rects, const QColor& colour) { fill_all(painter_, std::move(rects), colour); }

void Ink::fill_edged(std::vector<QRect> rects, const QRect& bounds, const QColor& colour) {
  std::vector<QRect> edges;
  edges.reserve(rects.size());
  for (QRect& rect : rects) {
    edges.push_back(rect.adjusted(-1, -1, 1, 1) & bounds);
    rect &= bounds;
  }
  fill(std::move(edges), edge_colour);
  fill(std::move(rects), colour);
}

void Ink::border(const QRect& rect) {
  const int line = style_.hairline();
  for (const QRect& side : sides_of(rect.adjusted(-line, -line, line, line), line))
    painter_.fillRect(side, style_.faint_ink);
}

QSizeF Ink::chip_size(const QString& text, const Style& style) {
  const double text_width = std::ceil(QFontMetricsF(style.font()).horizontalAdvance(text));
  return {text_width + 2 * style.px(chip_padding) + 1, static_cast<double>(style.px(chip_height))};
}

void Ink::chips(std::span<const Chip> chips, const QRectF& bounds, const QColor& colour) {
  std::vector<QRect> plates;
  plates.reserve(chips.size());
  for (const Chip& chip : chips) {
    const QSizeF size(std::min(chip.size.width(), bounds.width()), chip.size.height());
    const double left = std::max(bounds.left(), std::min(chip.corner.x(), bounds.right() - size.width()));
    const double top = std::max(bounds.top(), std::min(chip.corner.y(), bounds.bottom() - size.height()));
    plates.emplace_back(QPoint(qRound(left), qRound(top)), size.toSize());
  }
  fill_all(painter_, plates, QColor(12, 13, 17, 205));

  // Setting a font and measuring text cost more than drawing it, so only a chip that was cut short is measured again.
  painter_.setFont(style_.font());
  painter_.setPen(colour);
  const double cap_height = QFontMetricsF(painter_.font()).capHeight();
  const int padding = style_.px(chip_padding);
  for (std::size_t index = 0; index < chips.size(); ++index) {
    const QRectF box = plates[index].adjusted(padding, 0, -padding, 0);
    if (chips[index].size.width() > bounds.width()) {
      text(chips[index].text, box, Qt::AlignLeft, colour);
    } else {
      painter_.drawText(QPoint(qRound(box.left()), qRound(box.center().y() + cap_height / 2)), chips[index].text);
    }
  }
}

void Ink::chip(const QString& text, QPointF corner, const QRectF& bounds, const QColor& colour) {
  const Chip one{.text = text, .corner = corner, .size = chip_size(text, style_)};
  chips({&one, 1}, bounds, colour);
}

void Ink::outlines(std::span<const QRectF> rects, const QRectF& bounds, const QColor& colour) {
  const int width = style_.px(1);
  const QRect visible = bounds.toRect();
  std::vector<QRect> edges;
  std::vector<QRect> lines;
  for (const QRectF& rect : rects) {
    const QRect line(QPoint(qRound(rect.left()) - width / 2, qRound(rect.top()) - width / 2),
                     QPoint(qRound(rect.right()) + (width - 1) / 2, qRound(rect.bottom()) + (width - 1) / 2));
    for (const QRect& side : sides_of(line.adjusted(-1, -1, 1, 1), width + 2)) edges.push_back(side & visible);
    for (const QRect& side : sides_of(line, width)) lines.push_back(side & visible);
  }
  fill_all(painter_, std::move(edges), edge_colour);
  fill_all(painter_, std::move(lines), colour);
}

void Ink::trace_plate(const QRect& rect) { painter_.fillRect(rect, QColor(128, 136, 150, 26)); }

void Ink::trace(const Trace& trace, const QRect& rect, double left, double right, Extremes ends, const QColor& colour) {
  const auto y_of = [&](float value) {
    const double share = (double{ends.high} - std::clamp(value, ends.low, ends.high)) / (double{ends.high} - ends.low);
    return qRound(share * (rect.height() - 1));
  };
  const auto pixel_count = static_cast<double>(trace.pixels.size());

  // One image is one call to OpenGL, and one element of an SVG, where a stroke for each pixel would be thousands.
  QImage image(rect.size(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
  for (int x = 0; x < rect.width(); ++x) {
    const double index = (rect.left() + x + 0.5 - left) / (right - left) * pixel_count;
    if (index < 0 || index >= pixel_count) continue;
    const Extremes extremes = trace.pixels[static_cast<std::size_t>(index)];
    if (extremes.low > extremes.high) continue;
    const int bottom = y_of(extremes.low);
    for (int y = y_of(extremes.high); y <= bottom; ++y) pixels[y * rect.width() + x] = colour.rgb();
  }
  painter_.drawImage(rect.topLeft(), image);
}

}  // namespace hopscope
