#include "ui/widgets/chart.hpp"

#include <QBarCategoryAxis>
#include <QBarSet>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>

#include "ui/widgets/text_size.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

QColor series_colour(qsizetype index, const QPalette& palette) {
  const std::array colours{palette.color(side_role(0)), palette.color(side_role(1)), QColor(0x58BE8C),
                           QColor(0xB58AE6)};
  return colours.at(index % std::ssize(colours));
}

std::string key_of(const Axis& axis) {
  std::string key = axis.title;
  for (const Tick& tick : axis.ticks) key += tick.label + std::to_string(tick.fraction);
  return key;
}

QAbstractAxis* make_axis(const Axis& axis) {
  auto* result = new QCategoryAxis;
  result->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  result->setStartValue(-1);
  result->setRange(-1e-6, 1 + 1e-6);
  for (const Tick& tick : axis.ticks) {
    if (!tick.label.empty()) result->append(QString::fromStdString(tick.label).replace('-', "−"), tick.fraction);
  }
  result->setTitleText(QString::fromStdString(axis.title));
  return result;
}

void clear(QChart& chart) {
  chart.removeAllSeries();
  for (QAbstractAxis* axis : chart.axes()) {
    chart.removeAxis(axis);
    delete axis;
  }
}

}  // namespace

Chart::Chart(const QString& name, const QString& tip, QWidget* parent) : QWidget(parent), chart_(new QChart) {
  auto* view = described(new QChartView(chart_), name, tip);
  view->setFrameShape(QFrame::NoFrame);
  view->setRenderHint(QPainter::Antialiasing);
  view->setFocusPolicy(Qt::NoFocus);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(view);
  chart_->layout()->setContentsMargins(0, 0, 0, 0);
  chart_->setMargins({4, 4, 12, 0});
  chart_->setBackgroundRoundness(0);
  chart_->legend()->hide();
  setMinimumSize(200, 120);
  TextSize::follow(this, [this](const QFontMetrics&) { restyle(); });
}

void Chart::set_curves(const std::vector<Curve>& curves, const Axis& across, const Axis& up) {
  curves_ = curves;
  auto key = key_of(across) + key_of(up);
  for (const Curve& curve : curves) key += curve.name.toStdString() + '\n';
  if (std::exchange(axes_key_, key) != key) {
    clear(*chart_);
    chart_->addAxis(make_axis(across), Qt::AlignBottom);
    chart_->addAxis(make_axis(up), Qt::AlignLeft);
    for (const Curve& curve : curves) {
      auto* series = new QLineSeries;
      series->setName(curve.name);
      chart_->addSeries(series);
      for (QAbstractAxis* axis : chart_->axes()) series->attachAxis(axis);
    }
    chart_->legend()->hide();  // The sides' colours are the same everywhere.
    restyle();
  }
  for (int index = 0; index < std::ssize(curves); ++index)
    static_cast<QLineSeries*>(chart_->series().at(index))->replace(curves[index].points);
}

void Chart::set_bars(const QStringList& bars, const std::vector<Stack>& stacks, const QString& unit) {
  clear(*chart_);
  auto* series = new QHorizontalStackedBarSeries;
  for (const Stack& stack : stacks) {
    auto* set = new QBarSet(stack.name);
    set->append(stack.values);
    series->append(set);
  }
  chart_->addSeries(series);
  auto* names = new QBarCategoryAxis;
  names->append(bars);
  auto* values = new QValueAxis;
  values->setLabelFormat("%g " + unit);  // A low panel has no room for a title.
  chart_->addAxis(names, Qt::AlignLeft);
  chart_->addAxis(values, Qt::AlignBottom);
  series->attachAxis(names);
  series->attachAxis(values);
  if (values->max() > values->min()) values->applyNiceNumbers();  // An empty range would become NaN.
  chart_->legend()->setAlignment(Qt::AlignTop);
  chart_->legend()->show();
  restyle();
}

void Chart::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) restyle();
}

void Chart::restyle() {
  const QColor ink = palette().color(QPalette::PlaceholderText);
  QFont small = font();
  small.setPixelSize(TextSize::px(11));
  chart_->setBackgroundBrush(palette().base());
  chart_->setBackgroundPen(Qt::NoPen);
  chart_->legend()->setLabelColor(ink);
  chart_->legend()->setFont(small);
  for (QAbstractAxis* axis : chart_->axes()) {
    axis->setLabelsFont(small);
    axis->setTitleFont(small);
    axis->setLabelsColor(ink);
    axis->setTitleBrush(ink);
    axis->setLineVisible(false);
    axis->setTruncateLabels(false);
    axis->setGridLineColor(QColor(128, 136, 150, 45));
  }
  for (qsizetype index = 0; index < chart_->series().size(); ++index) {
    // Qt draws a line of at most one pixel many times faster than a wider one.
    if (auto* line = qobject_cast<QLineSeries*>(chart_->series().at(index)))
      line->setPen(QPen(series_colour(index, palette()), 0));
    auto* bars = qobject_cast<QAbstractBarSeries*>(chart_->series().at(index));
    for (qsizetype set = 0; bars != nullptr && set < bars->count(); ++set) {
      bars->barSets().at(set)->setColor(series_colour(set, palette()));
      bars->barSets().at(set)->setPen(Qt::NoPen);
    }
  }
}

}  // namespace hopscope
