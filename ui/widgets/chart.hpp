#pragma once

#include <QWidget>

#include "engine/dsp/ticks.hpp"

class QChart;

namespace hopscope {

/// Lines or stacked bars, in the window's colours. The only place that uses Qt Charts, which Qt has deprecated.
class Chart : public QWidget {
  Q_OBJECT
 public:
  /// Points are fractions of the two axes, so that any scale can be drawn. Past 0 and 1 they leave the plot.
  struct Curve {
    QString name;
    QList<QPointF> points;
  };
  struct Stack {
    QString name;
    QList<double> values;  ///< One for each bar.
  };

  Chart(const QString& name, const QString& tip, QWidget* parent = nullptr);
  void set_curves(const std::vector<Curve>& curves, const Axis& across, const Axis& up);
  void set_bars(const QStringList& bars, const std::vector<Stack>& stacks, const QString& unit);
  QSize sizeHint() const override { return minimumSize(); }
  /// What set_curves was last given.
  const std::vector<Curve>& curves() const { return curves_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void restyle();

  QChart* chart_;
  std::vector<Curve> curves_;
  std::string axes_key_;
};

}  // namespace hopscope
