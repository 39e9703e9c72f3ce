#include "ui/features/analysis/size_curve.hpp"

#include <QPainter>
#include <QStyle>

#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr double dot_radius_px = 3.5;
/// The curve's height stands for at least this many bits, so that the flat one of noise looks flat.
constexpr double least_span_bits = 2;

QColor with_alpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

}  // namespace

SizeCurve::SizeCurve(SharpnessModel& sharpness, const QSlider& slider) : sharpness_(sharpness), slider_(slider) {
  described(this, tr("Best size"),
            tr("How sharp the view or the selection is at each size. Click to take the best (Shift+A)"));
  TextSize::follow(this, [this](const QFontMetrics& text) { setFixedHeight(2 * text.height() + 2); });
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  setAttribute(Qt::WA_Hover);
  connect(this, &QAbstractButton::clicked, &sharpness, &SharpnessModel::adopt_best);
  connect(&sharpness, &SharpnessModel::changed, this, qOverload<>(&QWidget::update));
}

double SizeCurve::x_of(int size) const {
  const double handle_px = slider_.style()->pixelMetric(QStyle::PM_SliderLength, nullptr, &slider_);
  const double fraction = (std::log2(size) - slider_.minimum()) / (slider_.maximum() - slider_.minimum());
  return handle_px / 2 + fraction * (width() - handle_px);
}

QPolygonF SizeCurve::points_of(const SharpnessCurve& curve) const {
  const auto [lowest, highest] = std::ranges::minmax(curve.points, {}, &SharpnessCurve::Point::bits);
  const double px_per_bit = (height() - 2 * dot_radius_px - 3) / std::max(least_span_bits, highest.bits - lowest.bits);
  QPolygonF points;
  for (const auto& [size, bits] : curve.points)
    points << QPointF(x_of(size), height() - dot_radius_px - 1 - (bits - lowest.bits) * px_per_bit);
  return points;
}

/// The name stands under a high mark, and over a low one.
void SizeCurve::paint_best(QPainter& painter, QPointF at, const QString& text) const {
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette().link());
  painter.drawEllipse(at, dot_radius_px, dot_radius_px);

  const double text_px = fontMetrics().horizontalAdvance(text) + 2;
  const double left = std::max(0.0, std::min(at.x() - text_px / 2, width() - text_px));
  const double line_px = fontMetrics().height();
  painter.setPen(palette().color(underMouse() ? QPalette::Link : QPalette::WindowText));
  painter.drawText(QRectF(left, at.y() < height() / 2.0 ? height() - line_px : 0, text_px, line_px), Qt::AlignCenter,
                   text);
}

void SizeCurve::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QColor accent = palette().color(QPalette::Link);
  if (hasFocus()) {
    painter.setPen(accent);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
  }

  const auto& curve = sharpness_.curve();
  if (!curve || curve->points.empty()) {
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rect(), Qt::AlignCenter, curve ? tr("Too little to judge") : tr("Best size"));
    return;
  }

  if (!sharpness_.is_current()) painter.setOpacity(0.45);
  const QPolygonF points = points_of(*curve);
  QPolygonF area = points;
  area << QPointF(points.back().x(), height()) << QPointF(points.front().x(), height());
  painter.setPen(Qt::NoPen);
  painter.setBrush(with_alpha(accent, underMouse() ? 60 : 36));
  painter.drawPolygon(area);
  painter.setPen(QPen(accent, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(points);

  const auto best = std::ranges::find(curve->points, curve->best_size, &SharpnessCurve::Point::size);
  if (best != curve->points.end())
    paint_best(painter, points[best - curve->points.begin()], tr("best %1").arg(best->size));
}

}  // namespace hopscope
