#include "ui/window/features.hpp"

namespace hopscope {

void add_waveform_menu(QMenu* menu, const WindowParts& parts) {
  Context& context = parts.context;
  Actions& actions = parts.actions;
  const auto edit = [&context](const std::function<void(ViewState&)>& change) { context.workspace.change(change); };

  QAction* shown = actions.add_stored_switch("waveform", menu, tr("Show the waveform"), Qt::Key_V, [edit](bool on) {
    edit([on](ViewState& state) { state.shows_waveform = on; });
  });
  // Whoever asks for something on the waveform wants to see it.
  const auto reveal = [&context, shown](bool on) {
    if (on && context.state().has_input() && !shown->isChecked()) shown->trigger();
  };
  actions.add_stored_switch("waveform_band", menu, tr("Only the band in view"), tr("Shift+V"), [edit, reveal](bool on) {
    edit([on](ViewState& state) { state.waveform.band_only = on; });
    reveal(on);
  });
  actions.add_stored_switch("window_shape", menu, tr("Window shape at the pointer"), tr("Shift+E"),
                            [&context, reveal](bool on) {
                              context.marks.set(&Marks::window_shape, on);
                              reveal(on);
                            });

  const auto resizing = [&context, reveal](double factor) {
    return [&context, reveal, factor] {
      reveal(true);
      const auto rows = context.pictures.layout().rows_of(Row::Kind::waveform);
      if (rows.empty()) return;
      context.workspace.change(set_waveform_share,
                               factor * rows.front().rect.height() / context.pictures.canvas_size().height());
    };
  };
  actions.add(menu, tr("Taller"), tr("Ctrl+Shift+Down"), resizing(1.25));
  actions.add(menu, tr("Lower"), tr("Ctrl+Shift+Up"), resizing(0.8));
}

}  // namespace hopscope
