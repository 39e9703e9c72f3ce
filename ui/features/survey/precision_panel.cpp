#include "engine/survey/precision.hpp"
#include "ui/features/survey/survey_feature.hpp"
#include "ui/figure/axis_painter.hpp"
#include "ui/widgets/plot_view.hpp"

namespace hopscope {
namespace {

void paint_precision(Ink& ink, const QRect& area, const Precision& precision, double wanted) {
  const Style& style = ink.style();
  QPainter& painter = ink.painter();
  const double lowest = precision.steps.front().score;
  const double highest = std::max(precision.steps.back().score, lowest + 0.01);
  const auto point = [&](double score, double share) {
    return QPointF(area.left() + (score - lowest) / (highest - lowest) * area.width(),
                   area.top() + (1 - share) * area.height());
  };
  ink.trace_plate(area);
  ink.border(area);
  AxisPainter axes(ink, true);
  axes.beside({{0, 0, "0"}, {0.5, 0.5, "0.5"}, {1, 1, "1"}}, area, Qt::LeftEdge, true, style.px(4));
  ink.upright_text(tr("Precision"), style.px(9), area);
  const auto scores = [&](double room) { return Axis{"From this score up", linear_ticks(lowest, highest, room / 6)}; };
  axes.below(axes.across(scores, area), area, AxisPainter::Labels::all);
  if (precision.accepted + precision.rejected == 0) return;

  QPolygonF median;
  QPolygonF band;
  for (const Precision::Step& step : precision.steps) {
    median << point(step.score, step.precision.median);
    band << point(step.score, step.precision.high);
    band.prepend(point(step.score, step.precision.low));
    for (const auto& [count, share] : {std::pair{step.accepted, 1.0}, {step.rejected, 0.0}}) {
      if (count > 0)
        painter.fillRect(QRectF(point(step.score, share) - QPointF(0, share > 0 ? 0 : style.px(5)),
                                QSizeF(style.px(1), style.px(5))),
                         style.ink);
    }
  }
  QColor faint = style.accent;
  faint.setAlpha(60);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(faint);
  painter.drawPolygon(band);
  painter.setPen(QPen(style.accent, style.px(1.5)));
  painter.drawPolyline(median);
  painter.setPen(QPen(style.faint_ink, style.hairline(), Qt::DashLine));
  painter.drawLine(point(lowest, wanted), point(highest, wanted));
  if (const double threshold = precision.threshold.median; std::isfinite(threshold))
    painter.drawLine(point(threshold, 0), point(threshold, 1));
}

QString threshold_text(const Precision& precision) {
  const auto [median, low, high] = precision.threshold;
  if (std::isnan(median)) return tr("needs verdicts first");
  if (std::isinf(median)) return tr("is reached at no score");
  const auto text = [](double score) { return std::isinf(score) ? tr("none") : QString::number(score, 'f', 2); };
  return tr("from %1 (%2 to %3)").arg(text(median), text(low), text(high));
}

class PrecisionPanel final : public Panel {
 public:
  explicit PrecisionPanel(SurveyModels& models) : Panel(250), models_(models) {
    TextSize::follow(this, [this](const QFontMetrics&) { setFixedWidth(TextSize::px(310)); });
    wanted_->setValue(90);
    keep_wide_enough(wanted_, "99.9 %", 24);
    view_->paint = [this](QPainter& painter, QSize size) {
      const Style& style = models_.shared.pictures.style();
      painter.fillRect(QRect({}, size), style.paper);
      Ink ink(painter, style);
      const QRect area = QRect({}, size).marginsRemoved({style.px(46), style.px(6), style.px(14), style.px(40)});
      if (!precision_.steps.empty() && !area.isEmpty()) paint_precision(ink, area, precision_, wanted_->value() / 100);
    };
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(control_row({wanted_, threshold_, nullptr}));
    layout->addWidget(view_, 1);
    connect(wanted_, &QDoubleSpinBox::valueChanged, this, &Panel::invalidate);
    connect(&models.review, &Gallery::changed, this, &Panel::invalidate);
    connect(&models.review, &Gallery::judged, this, &Panel::postpone);
    connect(&models.shared.pictures, &PictureModel::restyled, view_, qOverload<>(&QWidget::update));
  }

 private:
  void refresh() override {
    const ReviewModel& review = models_.review;
    const std::optional<int> name = review.filter().name;
    if (!review.table() || !name) return;
    Detections own;
    std::ranges::copy_if(review.detections().rows, std::back_inserter(own.rows),
                         [&](const Detection& row) { return row.name == name; });
    task_.run([own = std::move(own), name = *name,
               wanted = wanted_->value() / 100](const JobControl&) { return Precision::of(own, name, wanted); },
              [this](Precision precision) {
                precision_ = std::move(precision);
                threshold_->setText(threshold_text(precision_));
                view_->update();
              });
  }

  SurveyModels& models_;
  QDoubleSpinBox* wanted_ =
      number_box(tr("Wanted precision"), tr("The share of the kept rows that are to be right"), 1, 99.9, 1, " %");
  QLabel* threshold_ =
      described(plain_label(), tr("Threshold for the precision"),
                tr("The score from which this precision holds, and where it lies with a probability of 90 %"));
  PlotView* view_ = described(new PlotView, tr("Precision"),
                              tr("The band holds the truth with a probability of 90 %. The ticks are your verdicts"));
  Precision precision_;
  Task task_{models_.shared.activities, tr("Precision"), Priority::ordinary};
};

}  // namespace

Panel* make_precision_panel(SurveyModels& models) { return new PrecisionPanel(models); }

}  // namespace hopscope
