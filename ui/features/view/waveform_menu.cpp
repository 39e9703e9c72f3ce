#include "ui/features/view/view_feature.hpp"

namespace hopscope {

void add_waveform_actions(QMenu* menu, QMenu* pointer_menu, const ViewParts& parts) {
  ViewModels& models = parts.models;
  Actions& actions = parts.actions;
  const auto edit = [&models](const std::function<void(ViewState&)>& change) { models.workspace.change(change); };

  QAction* shown = actions.add_stored_switch("waveform", menu, tr("Waveform"), Qt::Key_V, [edit](bool on) {
    edit([on](ViewState& state) { state.shows_waveform = on; });
  });
  parts.picture_menu.addAction(shown);

  QMenu* steps = parts.menus.unlisted.addMenu(tr("Waveform"));
  // Whoever asks for something on the waveform wants to see it.
  const auto reveal = [&models, shown](bool on) {
    if (on && models.state().has_input() && !shown->isChecked()) shown->trigger();
  };
  QAction* of_frequency = Actions::add_switch(menu, tr("Frequency in place of amplitude"), {}, [edit, reveal](bool on) {
    edit([on](ViewState& state) { state.waveform.of_iq = on ? IqTrace::frequency : IqTrace::amplitude; });
    reveal(on);
  });
  actions.show_while(of_frequency, &ViewState::shows_iq);
  QAction* of_band = actions.add_stored_switch("waveform_band", steps, tr("Waveform of the band in view"),
                                               tr("Shift+V"), [edit, reveal](bool on) {
                                                 edit([on](ViewState& state) { state.waveform.band_only = on; });
                                                 reveal(on);
                                               });
  actions.show_while(of_band, &ViewState::shows_no_iq);
  actions.add_stored_switch("window_shape", pointer_menu, tr("The window's shape, on the waveform"), tr("Shift+E"),
                            [&models, reveal](bool on) {
                              models.marks.set(&Marks::window_shape, on);
                              reveal(on);
                            });

  const auto resizing = [&models, reveal](double factor) {
    return [&models, reveal, factor] {
      reveal(true);
      const auto rows = models.pictures.layout().waveform_spans();
      if (rows.empty()) return;
      models.workspace.change(set_waveform_share,
                              factor * rows.front().height() / models.pictures.canvas_size().height());
    };
  };
  actions.add(steps, tr("Taller waveform"), tr("Ctrl+Shift+Down"), resizing(1.25));
  actions.add(steps, tr("Lower waveform"), tr("Ctrl+Shift+Up"), resizing(0.8));
}

}  // namespace hopscope
