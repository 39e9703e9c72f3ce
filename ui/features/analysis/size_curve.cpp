#include "ui/features/analysis/size_curve.hpp"

#include <QPainter>
#include <QStyle>

#include "ui/widgets/flat_marks.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr double dot_radius_px = 2.5;
/// The curve's height stands for at least this many bits, so that the flat one of noise looks flat.
constexpr double least_span_bits = 2;

}  // namespace

SizeCurve::SizeCurve(SharpnessModel& sharpness, const QSlider& slider) : sharpness_(sharpness), slider_(slider) {
  described(this, tr("Sharpest window"),
            tr("How sharp the view or the selection is at each size. Click to take the sharpest (Shift+A)"));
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
  const double px_per_bit = (height() - dot_radius_px - 3) / std::max(least_span_bits, highest.bits - lowest.bits);
  QPolygonF points;
  for (const auto& [size, bits] : curve.points)
    points << QPointF(x_of(size), height() - 1 - (bits - lowest.bits) * px_per_bit);
  return points;
}

/// The name stands beside the mark, on the side that has more room.
void SizeCurve::paint_best(QPainter& painter, QPointF at, const QString& text) const {
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette().link());
  painter.drawEllipse(at, dot_radius_px, dot_radius_px);
  if (!underMouse() && !hasFocus()) return;

  painter.setPen(palette().color(QPalette::WindowText));
  painter.drawText(rect().adjusted(4, 0, -4, 0),
                   Qt::AlignVCenter | (2 * at.x() < width() ? Qt::AlignRight : Qt::AlignLeft), text);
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
    painter.drawText(rect(), Qt::AlignCenter, curve ? tr("too little to judge") : QString());
    return;
  }

  if (!sharpness_.is_current()) painter.setOpacity(0.45);
  const QPolygonF points = points_of(*curve);
  QPolygonF area = points;
  area << QPointF(points.back().x(), height()) << QPointF(points.front().x(), height());
  painter.setPen(Qt::NoPen);
  painter.setBrush(flat::with_alpha(accent, underMouse() ? 60 : 36));
  painter.drawPolygon(area);
  painter.setPen(QPen(accent, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(points);

  const auto best = std::ranges::find(curve->points, curve->best_size, &SharpnessCurve::Point::size);
  if (best != curve->points.end())
    paint_best(painter, points[best - curve->points.begin()], tr("Sharpest: %1").arg(best->size));
}

}  // namespace hopscope
