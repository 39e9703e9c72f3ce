#include "engine/dsp/rows.hpp"
#include "ui/panels/chart.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

/// A point for each bin, or the highest of the bins that share a pixel.
QList<QPointF> curve_of(const std::vector<float>& levels, double hz_per_bin, const Viewport& view, DbRange range,
                        int pixels) {
  QList<QPointF> points;
  const auto last = std::ssize(levels) - 1;
  const auto bin_at = [&](int x) {
    return std::clamp<std::int64_t>(std::llround(std::ceil(view.frequency_at(1.0 * x / pixels) / hz_per_bin)), 0,
                                    last + 1);
  };
  for (int x = 0; x <= pixels; ++x) {
    const auto end = x < pixels ? bin_at(x + 1) : std::min(last, bin_at(x)) + 1;
    if (bin_at(x) >= end) continue;
    const auto bin = std::max_element(levels.begin() + bin_at(x), levels.begin() + end) - levels.begin();
    points << QPointF(view.fraction_of_frequency(static_cast<double>(bin) * hz_per_bin),
                      (levels[bin] - range.low) / (range.high - range.low));
  }
  return points;
}

class SpectrumPanel final : public Panel {
 public:
  explicit SpectrumPanel(Context& context)
      : context_(context),
        chart_(new Chart(tr("Spectrum"), tr("The spectrum under the pointer, or the selection's mean and maximum"))) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(chart_);
    connect(&context.readings, &Readings::pointer_read, this, &Panel::invalidate);
    connect(&context.readings, &Readings::selection_measured, this, &Panel::invalidate);
    connect(&context.pictures, &PictureModel::pictures_changed, this, &SpectrumPanel::follow_view);
    context.workspace.on_change(scene_aspects, this, [this] { follow_view(); });
  }
  QSize sizeHint() const override { return {600, 150}; }

 private:
  /// A growing recording changes all the time, and would never give the pause.
  void follow_view() {
    if (context_.state().side().expected_s > 0) return invalidate();
    postpone();
  }

  void refresh() override {
    const Viewport& view = context_.state().view;
    const Appearance& look = context_.state().appearance;
    const bool is_relative =
        look.subtract_background || look.tilt_db != 0 || context_.pictures.scene().shows_difference();
    const DbRange colours = is_relative ? DbRange{} : context_.pictures.db_range();
    const DbRange range{20 * std::floor(colours.low / 20 - 0.5), 10 * std::ceil(colours.high / 10 + 0.1)};
    const int pixels = std::max(100, width() / 2);
    Unit unit = context_.state().side().analysis.unit;
    std::vector<Chart::Curve> curves;
    Axis across = frequency_axis(view, width() / 110.0);
    if (const auto& measured = context_.readings.of_selection()) {
      curves.push_back({tr("mean"), curve_of(measured->mean_levels, measured->hz_per_bin, view, range, pixels)});
      curves.push_back({tr("max"), curve_of(measured->max_levels, measured->hz_per_bin, view, range, pixels)});
    } else if (const auto& reading = context_.readings.at_pointer()) {
      unit = reading->spot.analysis.unit;
      curves.push_back(
          {tr("frame"), curve_of(reading->probe->levels(), reading->probe->hz_per_bin(), view, range, pixels)});
    }
    chart_->set_curves(curves, across, {unit_label(unit), linear_ticks(range.low, range.high, (height() - 50) / 17.0)});
  }

  Context& context_;
  Chart* chart_;
};

}  // namespace

Panel* make_spectrum_panel(Context& context) { return new SpectrumPanel(context); }

}  // namespace hopscope
