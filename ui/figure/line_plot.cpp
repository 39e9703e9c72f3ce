#include "ui/figure/line_plot.hpp"

namespace hopscope {
namespace {

/// In steps of 5 dB. Silence does not widen it.
DbRange range_of(const std::vector<LinePlot::Line>& lines) {
  constexpr double widest_db = 120;
  DbRange range{-floor_db * 2, floor_db};
  for (const auto& line : lines) {
    for (const QPointF point : line.points) {
      if (point.y() > floor_db) range = {std::min(range.low, point.y()), std::max(range.high, point.y())};
    }
  }
  if (range.low > range.high) return {};
  const double high = 5 * std::ceil((range.high + 1) / 5);
  return {std::max(high - widest_db, 5 * std::floor((range.low - 1) / 5)), high};
}

void draw_line(Ink& ink, const LinePlot::Line& line, const QRectF& area, DbRange range, const QColor& colour) {
  QPainter& painter = ink.painter();
  painter.setPen(QPen(colour, ink.style().hairline(), line.is_dashed ? Qt::DashLine : Qt::SolidLine));
  painter.setBrush(colour);
  QPolygonF part;
  const auto finish_part = [&] {
    if (part.size() == 1) painter.drawEllipse(part.front(), 1.2 * ink.style().scale, 1.2 * ink.style().scale);
    painter.drawPolyline(std::exchange(part, {}));
  };
  for (const QPointF point : line.points) {
    if (std::isnan(point.y())) {
      finish_part();
      continue;
    }
    const double height = std::clamp((point.y() - range.low) / (range.high - range.low), 0.0, 1.0);
    part << QPointF(area.left() + point.x() * area.width(), area.bottom() - height * area.height());
  }
  finish_part();
}

}  // namespace

QRect LinePlot::area_in(const QRect& rect, const Style& style) {
  return rect.marginsRemoved({style.px(58), style.px(6), style.px(20), style.px(40)});
}

void LinePlot::paint(Ink& ink, const QRect& rect) const {
  const Style& style = ink.style();
  const QRect area = area_in(rect, style);
  if (area.isEmpty() || lines.empty()) return;
  const DbRange shown = range.value_or(range_of(lines));

  AxisPainter axes(ink, true);
  const Axis up = axes.upward(
      [&](double room) {
        return Axis{"", linear_ticks(shown.low, shown.high, 1.6 * room)};
      },
      area);
  ink.trace_plate(area);
  if (paint_ground) paint_ground(area);
  ink.border(area);
  axes.beside(up.ticks, area, Qt::LeftEdge, true, style.px(4));
  axes.below(axes.across(across, area), area, AxisPainter::Labels::all);
  ink.upright_text(QString::fromStdString(unit), rect.left() + style.px(12), rect.adjusted(0, 0, 0, -style.px(20)));

  QColor faint = style.faint_ink;
  faint.setAlpha(150);
  ink.painter().setRenderHint(QPainter::Antialiasing);
  for (std::size_t index = lines.size(); index-- > 0;)
    draw_line(ink, lines[index], area, shown, lines[index].colour.value_or(index == 0 ? style.accent : faint));
  ink.painter().setRenderHint(QPainter::Antialiasing, false);
}

}  // namespace hopscope
