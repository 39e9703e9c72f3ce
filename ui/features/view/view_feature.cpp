#include <QInputDialog>
#include <QMenuBar>

#include "engine/settings/option_table.hpp"
#include "ui/features/view/view_feature.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

void add_zooming(QMenu* menu, QMenu* steps, const ViewParts& parts) {
  ViewModels& models = parts.models;
  Actions& actions = parts.actions;
  const auto zoom = [&models](Qt::Orientation axis, double factor) {
    return [&models, axis, factor] { models.navigator.zoom(axis, 0.5, factor); };
  };

  actions.add(menu, tr("Fit all"), Qt::Key_F, [&models] { models.navigator.fit(); });
  actions.add(menu, tr("Previous view"), Qt::Key_Backspace, [&models] { models.navigator.go_back(); });
  actions.add(menu, tr("Zoom to the selection"), Qt::Key_Z, [&models] {
    const ViewState& state = models.state();
    if (state.selection) models.navigator.set_view({state.selection->box, state.view.scale}, Navigator::Move::jump);
  });
  parts.picture_menu.addSeparator();
  parts.picture_menu.addActions(menu->actions());

  actions.add(steps, tr("Zoom in on time"), {}, zoom(Qt::Horizontal, 0.5))->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
  actions.add(steps, tr("Zoom out of time"), Qt::Key_Minus, zoom(Qt::Horizontal, 2));
  actions.add(steps, tr("Zoom in on frequency"), {}, zoom(Qt::Vertical, 0.5))->setShortcuts({tr("Alt++"), tr("Alt+=")});
  actions.add(steps, tr("Zoom out of frequency"), tr("Alt+-"), zoom(Qt::Vertical, 2));
}

void add_panning(QMenu* menu, const ViewParts& parts) {
  constexpr double share_per_step = 0.1;
  const auto add = [&](const QString& text, Qt::Key key, int right, int up) {
    QAction* action = parts.actions.add(menu, text, key, [parts, right, up] {
      const QSizeF step = QSizeF(parts.canvas.size()) * parts.canvas.devicePixelRatioF() * share_per_step;
      parts.models.navigator.pan_pixels(right * step.width(), up * step.height());
    });
    action->setShortcutContext(Qt::WidgetShortcut);  // Sliders and tables keep their arrow keys.
    parts.canvas.addAction(action);
  };
  add(tr("Pan left"), Qt::Key_Left, -1, 0);
  add(tr("Pan right"), Qt::Key_Right, 1, 0);
  add(tr("Pan up"), Qt::Key_Up, 0, 1);
  add(tr("Pan down"), Qt::Key_Down, 0, -1);
}

void ask_a4(const ViewParts& parts) {
  QInputDialog* dialog = input_dialog(&parts.window, tr("Pitch of A4"), tr("In Hz:"));
  dialog->setDoubleRange(Appearance::min_a4_hz, Appearance::max_a4_hz);
  dialog->setDoubleValue(parts.models.state().appearance.a4_hz);
  QObject::connect(dialog, &QInputDialog::doubleValueSelected, dialog, [parts](double hz) {
    parts.models.workspace.change([hz](ViewState& state) { state.appearance.a4_hz = hz; });
  });
  dialog->open();
}

void add_switches(QMenu* menu, const ViewParts& parts) {
  ViewModels& models = parts.models;
  Actions& actions = parts.actions;
  actions
      .add_stored_switch("overview", menu, tr("Overview"), Qt::Key_O,
                         [&models](bool on) { models.traces.show_overview(on); })
      ->setChecked(models.traces.shows_overview());
  QMenu* pointer = new QMenu(tr("At the pointer"), menu);
  add_waveform_actions(menu, pointer, parts);
  menu->addMenu(pointer);
  QAction* harmonics = actions.add_stored_switch("harmonics", pointer, tr("Harmonics"), Qt::Key_H,
                                                 [&models](bool on) { models.marks.set(&Marks::harmonics, on); });
  actions.add_stored_switch("window_outline", pointer, tr("The window's outline"), Qt::Key_E,
                            [&models](bool on) { models.marks.set(&Marks::window_extent, on); });

  QMenu* axes = menu->addMenu(tr("Axes"));
  QAction* notes = actions.add_appearance_switch(axes, "notes", Qt::Key_K, &Appearance::note_axis);
  QAction* a4 = actions.add(axes, tr("Pitch of A4…"), tr("Shift+K"), [parts] { ask_a4(parts); });
  for (QAction* action : {harmonics, notes, a4}) actions.show_while(action, &ViewState::shows_no_iq);
  actions.add_appearance_switch(axes, "clock", Qt::Key_T, &Appearance::clock_axis);
  models.workspace.on_change(Aspect::appearance | Aspect::recording, menu, [&models, told = std::make_shared<bool>()] {
    const ViewState& state = models.state();
    const QString sentence =
        tr("This recording has no start time, so the axis shows seconds. File, Clock and time expansion takes one.");
    const bool lacks_time = state.appearance.clock_axis && state.has_input() && !state.side().input->info.start;
    if (std::exchange(*told, lacks_time) == lacks_time) return;
    if (lacks_time) return models.messages.warn(sentence);
    models.messages.retract(sentence);
  });
  QMenu* picture = parts.menus.unlisted.addMenu(tr("Picture"));
  actions.add_appearance_switch(picture, "subtract-background", Qt::Key_B, &Appearance::subtract_background);

  QAction* smooth = Actions::add_switch(picture, find_option("interpolate")->title, Qt::Key_I,
                                        [&models](bool on) { models.workspace.change(set_smooth, on); });
  smooth->setChecked(true);
  models.workspace.on_change(Aspect::appearance, smooth, [&models, smooth] {
    smooth->setChecked(models.state().appearance.interpolation != Interpolation::none);
  });
}

}  // namespace

void add_view_feature(const ViewParts& parts) {
  QMenu* menu = &parts.menus.view;
  QMenu* steps = parts.menus.unlisted.addMenu(tr("Zoom and pan"));
  add_zooming(menu, steps, parts);
  add_panning(steps, parts);

  parts.menus.edit.addSeparator();
  parts.actions.add(&parts.menus.edit, tr("Select all in view"), tr("Ctrl+A"), [&workspace = parts.models.workspace] {
    workspace.change(select_box,
                     Selection{.box = workspace.state().view, .channel = workspace.state().signal().channel});
  });
  parts.actions.add(&parts.menus.edit, tr("Clear the selection"), Qt::Key_Escape, [parts] {
    parts.models.workspace.change([](ViewState& state) {
      if (!state.selection) state.sweep.clear();
      state.selection.reset();
    });
    parts.canvas.setFocus();
  });

  menu->addSeparator();
  add_switches(menu, parts);

  menu->addSeparator();
  Actions::add_anytime(menu, tr("Light or dark theme"), tr("Ctrl+T"), [&pictures = parts.models.pictures] {
    apply_theme(pictures.theme() == Theme::dark ? Theme::light : Theme::dark, pictures);
  });
  parts.actions.add_stored_switch("large_text", menu, tr("Large text"), tr("Ctrl+Shift+T"),
                                  [&pictures = parts.models.pictures](bool on) {
                                    TextSize::set_zoom(on ? TextSize::large_zoom : 1);
                                    pictures.set_text_zoom(TextSize::zoom());
                                  });
}

}  // namespace hopscope
