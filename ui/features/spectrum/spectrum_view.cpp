#include "ui/features/spectrum/spectrum_view.hpp"

#include <QWheelEvent>

namespace hopscope {

SpectrumView::SpectrumView(const PictureModel& pictures) : pictures_(pictures) {
  setAccessibleName(tr("Spectrum"));  // A tooltip would cover the reading.
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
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

/// With the focus, the keys that move the picture move this instead.
bool SpectrumView::event(QEvent* event) {
  static const std::map<int, std::pair<double, double>> bands{{Qt::Key_Plus, {0.25, 0.75}},
                                                              {Qt::Key_Equal, {0.25, 0.75}},
                                                              {Qt::Key_Minus, {-0.5, 1.5}},
                                                              {Qt::Key_Left, {-0.1, 0.9}},
                                                              {Qt::Key_Right, {0.1, 1.1}}};
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return QWidget::event(event);
  const int key = static_cast<QKeyEvent*>(event)->key();
  if (key != Qt::Key_F && !bands.contains(key)) return QWidget::event(event);

  event->accept();
  if (event->type() == QEvent::ShortcutOverride) return true;
  if (key == Qt::Key_F) {
    Q_EMIT reset_requested();
  } else {
    Q_EMIT band_requested(bands.at(key).first, bands.at(key).second);
  }
  return true;
}

void SpectrumView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), pictures_.style().paper);
  if (hasFocus()) {
    painter.setPen(pictures_.style().accent);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
  }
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
