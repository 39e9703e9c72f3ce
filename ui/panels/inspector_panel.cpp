#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/measure/window_figures.hpp"
#include "ui/panels/chart.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

void plot(Chart& chart, const std::vector<CurvePoint>& points, const char* across, const char* up, double low,
          double high) {
  const double right = std::max(1.0, points.back().x);
  QList<QPointF> fractions;
  for (const CurvePoint point : points) fractions << QPointF(point.x / right, (point.y - low) / (high - low));
  chart.set_curves({{"", fractions}}, {across, linear_ticks(0, right, chart.width() / 75.0)},
                   {up, linear_ticks(low, high, (chart.height() - 50) / 20.0)});
}

class InspectorPanel final : public Panel {
 public:
  explicit InspectorPanel(Context& context) : context_(context) {
    auto* figures = new QWidget;
    QFormLayout* form = form_on(figures);
    form->addRow(tr("Main lobe"), main_lobe_);
    form->addRow(tr("Highest side lobe"), side_lobe_);
    form->addRow(tr("Noise bandwidth"), noise_bandwidth_);
    form->addRow(tr("Scalloping loss"), scalloping_);
    form->addRow(coverage_);
    figures->setFixedWidth(330);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    for (QWidget* widget : std::initializer_list<QWidget*>{shape_, response_, overlap_, figures})
      layout->addWidget(widget, 1);
    connect(&context.pictures, &PictureModel::laid_out, this, &Panel::invalidate);
  }

 private:
  void refresh() override {
    Analysis analysis = context_.state().side().analysis;
    analysis.hop = context_.pictures.shown_hop();
    const std::tuple key{analysis, context_.state().rate_hz(), size()};
    if (std::exchange(shown_, key) == key) return;
    task_.run([analysis](const JobControl&) { return inspect_window(analysis.window, analysis.size, analysis.hop); },
              [this, analysis](const WindowFigures& figures) { display(figures, analysis); });
  }

  void display(const WindowFigures& figures, const Analysis& analysis) {
    const auto width = [&](double bins) {
      return tr("%1 bins, %2")
          .arg(signed_number(bins, 2),
               QString::fromStdString(format_bandwidth(bins * context_.state().rate_hz() / analysis.size)));
    };
    main_lobe_->setText(width(figures.main_lobe_bins));
    main_lobe_->setToolTip(tr("From null to null. At half power: %1").arg(width(figures.half_power_bins)));
    side_lobe_->setText(figures.side_lobe_db ? signed_number(*figures.side_lobe_db, 1) + " dB" : tr("none"));
    noise_bandwidth_->setText(width(figures.noise_bandwidth_bins));
    scalloping_->setText(signed_number(figures.scalloping_db, 2) + " dB");
    coverage_->setText(method_info(analysis.method).uses_window
                           ? QString::fromStdString(figures.coverage())
                           : tr("The %1 method uses its own tapers, not this window.").arg(name_of(analysis.method)));
    const auto lowest = [](const std::vector<CurvePoint>& points) {
      return std::min(0.0, 1.25 * std::ranges::min(points, {}, &CurvePoint::y).y);
    };
    plot(*shape_, figures.shape, "Shape: samples", "Weight", lowest(figures.shape), 1.05);
    plot(*response_, figures.response, "Response: bins", "dB",
         std::max(-260.0, figures.side_lobe_db.value_or(-60) - 70), 3);
    plot(*overlap_, figures.overlap, "Overlapped sum: samples", "Weight", lowest(figures.overlap),
         1.25 * std::max(0.1, std::ranges::max(figures.overlap, {}, &CurvePoint::y).y));
  }

  Context& context_;
  Chart* shape_ = new Chart(tr("Window shape"), tr("The weight of each sample in a frame"));
  Chart* response_ = new Chart(tr("Frequency response"), tr("How a pure tone spreads into the bins around it"));
  Chart* overlap_ = new Chart(tr("Overlapped sum"),
                              tr("Each sample's weight summed over all frames; flat means that all count alike"));
  QLabel* main_lobe_ = plain_label();
  QLabel* side_lobe_ = plain_label();
  QLabel* noise_bandwidth_ = plain_label();
  QLabel* scalloping_ = plain_label();
  QLabel* coverage_ = note_label();
  std::tuple<Analysis, double, QSize> shown_;
  Task task_{context_.activities, tr("Inspecting"), Priority::ordinary};
};

}  // namespace

Panel* make_inspector_panel(Context& context) { return new InspectorPanel(context); }

}  // namespace hopscope
