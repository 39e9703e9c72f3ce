
#include "engine/dsp/format.hpp"
#include "ui/canvas/screen_overlays.hpp"
#include "ui/features/measure/measure_feature.hpp"

namespace hopscope {
CardSource box_card(const MeasureModels& models, const QMenu& actions) {
  return [&models, &actions](const RowView& view) -> std::optional<Card> {
    const ViewState& state = models.state();
    const auto& selection = state.selection;
    const bool is_on_this_row =
        selection && view.row.pane == std::max(0, view.scene.active_pane) && view.row.channel == state.signal().channel;
    if (!is_on_this_row || selection->box.duration_s() <= 0) return std::nullopt;
    Card card{.beside = view.rect_of(selection->box)};
    if (!card.beside->adjusted(-1, -1, 1, 1).intersects(view.row.rect)) return std::nullopt;

    card.parts = {{QString::fromStdString(format_duration(selection->box.duration_s()))},
                  {QString::fromStdString(format_band(selection->box.low_hz, selection->box.high_hz))}};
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
