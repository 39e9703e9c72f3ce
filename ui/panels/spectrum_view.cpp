#include "ui/panels/spectrum_view.hpp"

#include <QWheelEvent>

namespace hopscope {

SpectrumView::SpectrumView(const PictureModel& pictures) : pictures_(pictures) {
  setAccessibleName(tr("Spectrum"));  // A tooltip would cover the reading.
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(200, 90);
  connect(&pictures, &PictureModel::restyled, this, qOverload<>(&QWidget::update));
}

void SpectrumView::set_plot(SpectrumPlot plot) {
  plot_ = std::move(plot);
  update();
}

QRect SpectrumView::area() const { return plot_.area(size() * devicePixelRatioF(), pictures_.style()); }

double SpectrumView::fraction_at(QPointF position) const {
  return (position.x() * devicePixelRatioF() - area().left()) / std::max(1, area().width());
}

void SpectrumView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), pictures_.style().paper);
  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  const bool reads = pointer_ && *pointer_ >= 0 && *pointer_ <= 1;
  plot_.paint(painter, size() * devicePixelRatioF(), pictures_.style(),
              reads ? std::optional(plot_.view.frequency_at(*pointer_)) : std::nullopt);
}

void SpectrumView::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(0.8, event->angleDelta().y() / 120.0);
  const double at = std::clamp(fraction_at(event->position()), 0.0, 1.0);
  Q_EMIT band_requested(at - at * factor, at + (1 - at) * factor);
}

void SpectrumView::mousePressEvent(QMouseEvent* event) { pointer_ = fraction_at(event->position()); }

void SpectrumView::mouseMoveEvent(QMouseEvent* event) {
  const double at = fraction_at(event->position());
  if (event->buttons().testFlag(Qt::LeftButton) && pointer_) Q_EMIT band_requested(*pointer_ - at, 1 + *pointer_ - at);
  pointer_ = at;
  update();
}

void SpectrumView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { Q_EMIT reset_requested(); }

void SpectrumView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace hopscope
