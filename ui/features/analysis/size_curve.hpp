#pragma once

#include <QAbstractButton>
#include <QSlider>

#include "ui/model/sharpness_model.hpp"

namespace hopscope {

/// Sharpness against size, drawn to stand right above the size slider, with the best marked. A click adopts that.
class SizeCurve : public QAbstractButton {
  Q_OBJECT
 public:
  /// The slider's values are the sizes' powers of two.
  SizeCurve(SharpnessModel& sharpness, const QSlider& slider);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  /// Where the middle of the slider's handle is at this size.
  double x_of(int size) const;
  QPolygonF points_of(const SharpnessCurve& curve) const;
  void paint_best(QPainter& painter, QPointF at, const QString& text) const;

  const SharpnessModel& sharpness_;
  const QSlider& slider_;
};

}  // namespace hopscope
