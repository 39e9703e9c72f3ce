#pragma once

#include <QWidget>

#include "ui/figure/spectrum_plot.hpp"
#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Paints a spectrum in the picture's style, reads it out under the pointer, and turns gestures into a band.
class SpectrumView : public QWidget {
  Q_OBJECT
 public:
  explicit SpectrumView(const PictureModel& pictures);

  const SpectrumPlot& plot() const { return plot_; }
  void set_plot(SpectrumPlot plot);
  /// In device pixels.
  QRect area() const;

 Q_SIGNALS:
  /// The user wants the part of the band between two fractions, which may lie outside it.
  void band_requested(double from, double to);
  void reset_requested();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  double fraction_at(QPointF position) const;

  const PictureModel& pictures_;
  SpectrumPlot plot_{.view = {ViewState::limits_without_input}};
  std::optional<double> pointer_;  ///< As a fraction of the width.
};

}  // namespace hopscope
