#include <QMediaDevices>

#include "ui/window/menus.hpp"

namespace hopscope {

void Menus::add_listen_menu(QMenu* menu) {
  Transport* transport = window_.transport_;
  for (const auto& [action, key] : {std::pair{transport->play_action(), "Space"},
                                    {transport->loop_action(), "L"},
                                    {transport->heterodyne_action(), "Shift+H"}}) {
    action->setShortcut(QKeySequence(key));
    menu->addAction(action);
  }
  add(menu, tr("Slower"), tr("Ctrl+Down"), [transport] { transport->change_speed(-1); });
  add(menu, tr("Faster"), tr("Ctrl+Up"), [transport] { transport->change_speed(1); });
  menu->addSeparator();
  add(menu, tr("Save the selection, or all…"), tr("Ctrl+S"), [this] { window_.saver_->ask_save_sound(false); });
  add(menu, tr("Save the selection's band…"), tr("Ctrl+Shift+S"), [this] { window_.saver_->ask_save_sound(true); });
  menu->addSeparator();
  add_live_items(menu);
}

void Menus::add_live_items(QMenu* menu) {
  LiveInput* live = window_.live_.get();
  const auto start = [this, live](const QString& device) {
    try {
      const QAudioDevice found = Recorder::find_device(device);
      window_.loader_.cancel();
      live->start(found);
    } catch (const std::runtime_error& error) {
      Q_EMIT workspace_.notice(QString::fromUtf8(error.what()));
    }
  };
  QAction* running = add_switch(menu, tr("Live input"), tr("Ctrl+L"), [live, start](bool on) {
    on ? start({}) : live->stop();
    Q_EMIT live->state_changed();
  });
  QMenu* devices = menu->addMenu(tr("Live input from"));
  connect(devices, &QMenu::aboutToShow, this, [this, devices, start] {
    devices->clear();
    for (const QAudioDevice& device : QMediaDevices::audioInputs()) {
      add(
          devices, menu_text(device.description().toStdString()), {},
          [start, id = QString::fromUtf8(device.id())] { start(id); }, Needs::nothing);
    }
    if (devices->isEmpty()) devices->addAction(tr("No input device"))->setEnabled(false);
  });
  QAction* paused = add_switch(menu, tr("Pause the scrolling"), Qt::Key_P, [live](bool on) { live->set_paused(on); });
  paused->setEnabled(false);
  connect(live, &LiveInput::state_changed, this, [this, live, running, paused] {
    running->setChecked(live->is_running());
    paused->setEnabled(live->is_running());
    paused->setChecked(live->is_paused());
    if (live->is_running())
      Q_EMIT workspace_.remark(live->is_paused() ? tr("Paused, and still recording. P scrolls on.")
                                                 : tr("Live. P pauses, Ctrl+S saves, Ctrl+L stops."));
  });
}

}  // namespace hopscope
