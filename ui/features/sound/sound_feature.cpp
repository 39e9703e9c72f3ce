#include <QMediaDevices>
#include <QMenuBar>

#include "ui/features/sound/sound_feature.hpp"
#include "ui/features/sound/transport.hpp"
#include "ui/widgets/save_dialogs.hpp"

namespace hopscope {
namespace {

void add_saving(QMenu* menu, const SoundParts& parts) {
  const auto saving = [parts](Saver::Frequencies frequencies) {
    return [parts, frequencies] {
      const auto ask_path = parts.models.state().frequencies().is_complex ? ask_iq_path : ask_sound_path;
      ask_path(parts.window, parts.saver.suggested_name("-excerpt"),
               [parts, frequencies](const std::filesystem::path& path) {
                 if (parts.models.state().has_input()) parts.saver.save_sound(path, frequencies);
               });
    };
  };
  QAction* const whole = parts.actions.add(menu, {}, tr("Ctrl+S"), saving(Saver::Frequencies::all));
  QAction* const band = parts.actions.add(menu, {}, tr("Ctrl+Shift+S"), saving(Saver::Frequencies::selected));
  const auto name_them = [&models = parts.models, whole, band] {
    const QString kind = models.state().frequencies().is_complex ? tr("IQ") : tr("Sound");
    whole->setText(tr("%1 of the selection, or all…").arg(kind));
    band->setText(tr("%1 of the selection's band…").arg(kind));
  };
  parts.models.workspace.on_change(Aspect::recording | Aspect::arrangement, menu, name_them);
  name_them();
}

void add_live_input(QMenu* menu, const SoundParts& parts) {
  LiveInput& live = parts.live;
  QAction* running = Actions::add_switch(menu, tr("Live input"), tr("Ctrl+L"), [parts](bool on) {
    if (on) {
      parts.opener.start_live({});
    } else {
      parts.live.stop();
    }
  });
  // The switch shows what is so, not what was asked for: starting may fail, or wait for an answer.
  QObject::connect(running, &QAction::triggered, running, [&live, running] { running->setChecked(live.is_running()); });

  QMenu* devices = menu->addMenu(tr("Live input from"));
  QObject::connect(devices, &QMenu::aboutToShow, devices, [parts, devices] {
    devices->clear();
    for (const QAudioDevice& device : QMediaDevices::audioInputs()) {
      Actions::add_anytime(devices, menu_text(device.description().toStdString()), {},
                           [parts, id = QString::fromUtf8(device.id())] { parts.opener.start_live(id); });
    }
    if (devices->isEmpty()) devices->addAction(tr("No input device"))->setEnabled(false);
  });

  QMenu* rates = menu->addMenu(tr("Live input's rate"));
  QObject::connect(rates, &QMenu::aboutToShow, rates, [parts, rates] {
    rates->clear();
    for (const int hz : {0, 8000, 16000, 44100, 48000, 96000, 192000, 250000, 384000}) {
      const auto rate_hz = hz > 0 ? std::optional(hz) : std::nullopt;
      Actions::add_switch(rates, hz > 0 ? tr("%1 kHz").arg(hz / 1000.0) : tr("The device's own"), {},
                          [parts, rate_hz](bool) {
                            parts.live.set_rate(rate_hz);
                            if (parts.live.is_running())
                              parts.models.messages.remark(tr("The next capture will have this rate."));
                          })
          ->setChecked(parts.live.rate_hz() == rate_hz);
    }
  });

  QAction* paused =
      Actions::add_switch(menu, tr("Pause the scrolling"), Qt::Key_P, [&live](bool on) { live.set_paused(on); });
  paused->setVisible(false);
  QObject::connect(&live, &LiveInput::state_changed, running,
                   [&live, &messages = parts.models.messages, running, paused] {
                     running->setChecked(live.is_running());
                     paused->setVisible(live.is_running());
                     paused->setChecked(live.is_paused());
                     if (!live.is_running()) return;
                     messages.remark(live.is_paused() ? tr("Paused, and still recording. P scrolls on.")
                                                      : tr("Live. P pauses, Ctrl+S saves, Ctrl+L stops."));
                   });
}

}  // namespace

void add_sound_feature(const SoundParts& parts) {
  new Transport(parts);
  parts.menus.play.addSeparator();
  add_saving(&parts.menus.exports, parts);
  add_hearing(parts);
  parts.menus.play.addSeparator();
  add_live_input(&parts.menus.play, parts);
  parts.menus.exports.addSeparator();
}

}  // namespace hopscope
