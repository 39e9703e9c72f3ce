#include "ui/window/menus.hpp"

namespace hopscope {

void Menus::add_navigation(QMenu* menu) {
  const auto zoom = [this](double margin, auto part) {
    return [this, margin, part] {
      workspace_.set_view((workspace_.view().*part)(margin, 1 - margin, workspace_.limits()));
    };
  };
  add(menu, tr("Fit all"), Qt::Key_F, [this] { workspace_.fit(); });
  add(menu, tr("Previous view"), Qt::Key_Backspace, [this] { workspace_.go_back(); });
  add(menu, tr("Zoom to the selection"), Qt::Key_Z, [this] {
    if (workspace_.selection())
      workspace_.set_view({workspace_.selection()->box, workspace_.view().scale}, Workspace::Move::jump);
  });
  add(menu, tr("Zoom in on time"), {}, zoom(0.25, &Viewport::time_part))->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
  add(menu, tr("Zoom out of time"), Qt::Key_Minus, zoom(-0.5, &Viewport::time_part));
  add(menu, tr("Zoom in on frequency"), {}, zoom(0.25, &Viewport::frequency_part))
      ->setShortcuts({tr("Alt++"), tr("Alt+=")});
  add(menu, tr("Zoom out of frequency"), tr("Alt+-"), zoom(-0.5, &Viewport::frequency_part));
  QMenu* pan = menu->addMenu(tr("Pan"));
  for (const auto& [text, key, direction] : {std::tuple{tr("Pan left"), Qt::Key_Left, QPoint(-1, 0)},
                                             {tr("Pan right"), Qt::Key_Right, QPoint(1, 0)},
                                             {tr("Pan up"), Qt::Key_Up, QPoint(0, 1)},
                                             {tr("Pan down"), Qt::Key_Down, QPoint(0, -1)}}) {
    Canvas* canvas = window_.canvas_;
    QAction* action = add(pan, text, key, [canvas, step = QPointF(direction) * 0.1] {
      const QSizeF size = canvas->size() * canvas->devicePixelRatioF();
      canvas->pan_pixels(step.x() * size.width(), step.y() * size.height());
    });
    action->setShortcutContext(Qt::WidgetShortcut);  // Sliders and tables keep their arrow keys.
    canvas->addAction(action);
  }
  add(menu, tr("Clear the selection"), Qt::Key_Escape, [this] {
    if (!workspace_.selection()) workspace_.set_sweep({});
    workspace_.select(std::nullopt);
    window_.canvas_->setFocus();
  });
}

void Menus::add_view_menu(QMenu* menu) {
  Canvas* canvas = window_.canvas_;
  add_navigation(menu);
  menu->addSeparator();
  add_switch(
      menu, tr("Overview"), Qt::Key_O, [this](bool on) { window_.strip_->show_overview(on); }, "overview")
      ->setChecked(true);
  add_switch(
      menu, tr("Waveform"), Qt::Key_V, [this](bool on) { window_.strip_->show_waveform(on); }, "waveform");
  add_switch(
      menu, tr("Harmonic cursor"), Qt::Key_H,
      [canvas](bool on) { canvas->edit_marks([on](Marks& marks) { marks.harmonics = on; }); }, "harmonics");
  add_switch(
      menu, tr("Window outline at the pointer"), Qt::Key_E,
      [canvas](bool on) { canvas->edit_marks([on](Marks& marks) { marks.window_extent = on; }); }, "window_outline");
  add_appearance_switch(menu, tr("Note names"), Qt::Key_K, &Appearance::note_axis);
  add(menu, tr("Pitch of A4…"), tr("Shift+K"), [this] { ask_a4(); });
  QAction* clock = add_appearance_switch(menu, tr("Clock time"), Qt::Key_T, &Appearance::clock_axis);
  connect(&workspace_, &Workspace::changed, clock,
          [this, clock] { clock->setEnabled(workspace_.has_input() && workspace_.side().input->info.start); });
  add_appearance_switch(menu, tr("Subtract background"), Qt::Key_B, &Appearance::subtract_background);
  menu->addSeparator();
  add(
      menu, tr("Switch between light and dark"), tr("Ctrl+T"),
      [this] { window_.set_theme(window_.theme_ == Theme::dark ? Theme::light : Theme::dark); }, Needs::nothing);
}

void Menus::ask_a4() {
  QInputDialog* dialog = input_dialog(&window_, tr("Pitch of A4"), tr("In Hz:"));
  dialog->setDoubleRange(200, 900);
  dialog->setDoubleValue(workspace_.appearance().a4_hz);
  connect(dialog, &QInputDialog::doubleValueSelected, this,
          [this](double hz) { workspace_.edit_appearance([&](Appearance& look) { look.a4_hz = hz; }); });
  dialog->open();
}

}  // namespace hopscope
