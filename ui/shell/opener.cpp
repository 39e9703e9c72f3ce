#include "ui/shell/opener.hpp"

#include <QFileDialog>

#include "engine/audio/folder.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/shell/input_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;

void Opener::open(const InputSpec& spec, Loader::Gaps gaps) {
  if (lesson_in(models_.state()) != nullptr) models_.workspace.change(close_inputs);
  guard_.before_replacing(
      [this, spec, gaps] { models_.loader.open(spec, std::exchange(next_choice_, std::nullopt), gaps); });
}

void Opener::open_alike(const InputSpec& spec) {
  guard_.before_replacing([this, spec] { models_.loader.open_alike(spec); });
}

void Opener::open_lesson(const Lesson& lesson) {
  guard_.change([&lesson](ViewState& state) { show_lesson(state, lesson); });
}

void Opener::open_again() {
  // The labels' document stays open, so nothing can be lost.
  const InputSpec spec = models_.state().side().input->spec;
  if (spec.is_file()) models_.loader.open(spec);
  if (spec.timeline) open_alike(spec);
}

void Opener::ask_for_file() {
  QStringList patterns;
  for (const std::string_view extension : recording_extensions()) {
    const QString pattern = "*." + QString::fromUtf8(QByteArrayView(extension));
    patterns << pattern << pattern.toUpper();
  }
  for (const QString pattern : {"*.csv", "*.tsv", "*.txt", "*.dat", "*.lvm", "*.npy", "*.mat", "*.sigmf-meta"})
    patterns << pattern << pattern.toUpper();
  const QString filters = QObject::tr("Recordings and measured data (%1);;All files (*)").arg(patterns.join(' '));
  ask_open_paths(&window_, QObject::tr("Open a recording, or several as a timeline"), filters,
                 QFileDialog::ExistingFiles,
                 [this](const std::vector<fs::path>& paths) { open(InputSpec::of(paths)); });
}

void Opener::ask_for_folder() {
  ask_open_paths(&window_, QObject::tr("Open a folder as a timeline"), {}, QFileDialog::Directory,
                 [this](const std::vector<fs::path>& paths) { open(InputSpec::of(paths)); });
}

void Opener::ask_for_headerless_file() {
  ask_open_path(&window_, QObject::tr("Open headerless samples"), QObject::tr("All files (*)"),
                [this](const fs::path& path, int) {
                  make_raw_dialog(&window_, [this, path](const PcmFormat& format) {
                    open({.path = path, .raw = format});
                  })->open();
                });
}

void Opener::show_generator() {
  if (generator_ && generator_->isVisible()) return generator_->activateWindow();
  guard_.before_replacing([this] {
    // What the dialog covers must stand still, so that cancelling can bring it back.
    models_.loader.cancel();
    if (live_.is_capturing_into(models_.state().side().recording())) live_.stop();
    generator_ = make_generator_dialog(models_.workspace, &window_);
    generator_->show();
    generator_->activateWindow();
  });
}

void Opener::start_live(const QString& device_name) {
  QAudioDevice device;
  try {
    device = Recorder::find_device(device_name);
  } catch (const FileError&) {
    return models_.messages.report(std::current_exception());
  }

  guard_.before_replacing([this, device] {
    try {
      models_.loader.cancel();
      live_.start(device);
    } catch (const std::runtime_error&) {
      models_.messages.report(std::current_exception());
    }
  });
}

}  // namespace hopscope
