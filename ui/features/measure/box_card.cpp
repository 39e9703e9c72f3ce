#include <fmt/core.h>

#include "engine/dsp/format.hpp"
#include "ui/canvas/screen_overlays.hpp"
#include "ui/features/measure/measure_feature.hpp"

namespace hopscope {
namespace {

/// In the unit of the upper end, with enough digits to tell the ends apart: "2.10–7.85 kHz".
QString band_text(const Box& box) {
  const auto [unit, unit_hz] =
      box.high_hz >= 1e6 ? std::pair{"MHz", 1e6} : (box.high_hz >= 2e3 ? std::pair{"kHz", 1e3} : std::pair{"Hz", 1.0});
  const double width = std::max(1e-6, (box.high_hz - box.low_hz) / unit_hz);
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(width))), 0, 6);
  return QString::fromStdString(
      fmt::format("{0:.{2}f}–{1:.{2}f} {3}", box.low_hz / unit_hz, box.high_hz / unit_hz, decimals, unit));
}

}  // namespace

CardSource box_card(const MeasureModels& models, const QMenu& actions) {
  return [&models, &actions](const RowView& view) -> std::optional<Card> {
    const ViewState& state = models.state();
    const auto& selection = state.selection;
    const bool is_on_this_row =
        selection && view.row.pane == std::max(0, view.scene.active_pane) && view.row.channel == state.signal().channel;
    if (!is_on_this_row || selection->box.duration_s() <= 0) return std::nullopt;
    Card card{.beside = view.rect_of(selection->box)};
    if (!card.beside->adjusted(-1, -1, 1, 1).intersects(view.row.rect)) return std::nullopt;

    card.parts = {{QString::fromStdString(format_duration(selection->box.duration_s()))}, {band_text(selection->box)}};
    if (const auto& figures = models.readings.of_selection(); figures && !models.readings.is_measuring()) {
      const LevelScale scale{state.side().analysis.unit, figures->calibration, figures->sample_unit};
      card.parts.push_back(
          {tr("peak %1").arg(peak_text(figures->peak, scale, state.appearance)), Card::Part::Tone::faint});
      if (figures->clipped_samples > 0)
        card.parts.insert(card.parts.end() - 1,
                          {tr("%L1 clipped").arg(figures->clipped_samples), Card::Part::Tone::alarm});
    }
    for (QAction* const action : actions.actions()) {
      if (action->isVisible()) card.parts.push_back({.text = action->iconText(), .action = action});
    }
    return card;
  };
}

}  // namespace hopscope
