#include "ui/window/menus.hpp"

namespace hopscope {

void Menus::add_analysis_menu(QMenu* menu) {
  const auto analysis = [this] { return workspace_.side().analysis; };
  const auto turn_window = [this, analysis](int steps) {
    Analysis next = analysis();
    const int count = static_cast<int>(EnumNames<WindowType>::names.size());
    do {
      next.window =
          next.window.with_type(static_cast<WindowType>((static_cast<int>(next.window.type) + steps + count) % count));
    } while (next.method == Method::reassigned && next.window.type == WindowType::rectangular);
    workspace_.set_analysis(next);
  };
  const auto set_hop = [this](std::int64_t hop) {
    workspace_.set_hop(std::max<std::int64_t>(1, hop), workspace_.side().keeps_overlap);
  };
  add(menu, tr("Double the size"), Qt::Key_BracketRight,
      [this, analysis] { workspace_.set_size(analysis().size * 2); });
  add(menu, tr("Halve the size"), Qt::Key_BracketLeft, [this, analysis] { workspace_.set_size(analysis().size / 2); });
  add(menu, tr("Double the hop"), Qt::Key_Period, [this, set_hop] { set_hop(window_.canvas_->shown_hop() * 2); });
  add(menu, tr("Halve the hop"), Qt::Key_Comma, [this, set_hop] { set_hop(window_.canvas_->shown_hop() / 2); });
  add(menu, tr("Automatic hop"), Qt::Key_A, [this] { workspace_.set_hop(Analysis::auto_hop, true); });
  add(menu, tr("Next window"), Qt::Key_W, [turn_window] { turn_window(1); });
  add(menu, tr("Previous window"), tr("Shift+W"), [turn_window] { turn_window(-1); });
  menu->addSeparator();
  add(menu, tr("Compare A and B, or stop"), Qt::Key_C, [this] { workspace_.toggle_comparison(); });
  add(menu, tr("Flip between A and B"), Qt::Key_X, [this] { workspace_.flip(); });
  add(menu, tr("Sweep…"), Qt::Key_S, [this] { make_sweep_dialog(workspace_, &window_)->open(); });
  menu->addSeparator();
  int number = 0;
  for (const Preset& preset : built_in_presets()) {
    add(menu, tr("Preset: %1").arg(menu_text(preset.name).replace('-', ' ')), QString::number(++number),
        [this, preset] { workspace_.apply(preset); });
  }
  QMenu* own = menu->addMenu(tr("Your presets"));
  connect(menu, &QMenu::aboutToShow, this, [this, own] { fill_presets(own); });
  add(menu, tr("Save as a preset…"), tr("Ctrl+P"), [this] { ask_preset_name(); });
}

void Menus::fill_presets(QMenu* menu) {
  menu->clear();
  qDeleteAll(menu->findChildren<QMenu*>());
  const auto& presets = window_.preferences_.presets;
  menu->setEnabled(!presets.empty());
  for (const Preset& preset : presets)
    add(
        menu, menu_text(preset.name), {}, [this, preset] { workspace_.apply(preset); }, Needs::nothing);
  menu->addSeparator();
  QMenu* removal = menu->addMenu(tr("Delete"));
  for (const Preset& preset : presets) {
    add(
        removal, menu_text(preset.name), {},
        [this, name = preset.name] {
          window_.remember([name](Preferences& stored) {
            std::erase_if(stored.presets, [&](const Preset& other) { return other.name == name; });
          });
        },
        Needs::nothing);
  }
}

void Menus::ask_preset_name() {
  QInputDialog* dialog = input_dialog(&window_, tr("Save as a preset"), tr("Name, also for --preset:"));
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
    if (name.trimmed().isEmpty()) return;
    window_.remember([preset = make_preset(name.trimmed().toStdString(), workspace_.settings(), workspace_.rate_hz())](
                         Preferences& stored) {
      std::erase_if(stored.presets, [&](const Preset& other) { return to_lower(other.name) == to_lower(preset.name); });
      stored.presets.push_back(preset);
    });
    if (window_.preferences_.read_only)
      Q_EMIT workspace_.notice(tr("The settings file cannot be changed, so this preset lasts only until you quit."));
  });
  dialog->open();
}

}  // namespace hopscope
