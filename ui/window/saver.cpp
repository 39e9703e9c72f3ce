#include "ui/window/saver.hpp"

#include <QClipboard>
#include <QGuiApplication>

#include "ui/figure/png_writer.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/transport.hpp"

namespace hopscope {
namespace fs = std::filesystem;

void write_screenshot(const QImage& image, const fs::path& path) {
  OutputFile output(path);
  PngWriter(output, image.size(), 96 * image.devicePixelRatio(), "")
      .append(image.convertToFormat(QImage::Format_RGB32));
  output.commit();
}

Saver::Saver(Workspace& workspace, LabelStore& labels, Canvas& canvas, Engine& engine, QWidget& window)
    : workspace_(workspace), labels_(labels), canvas_(canvas), engine_(engine), window_(window) {
  thread_.setMaxThreadCount(1);
}

void Saver::cancel() { std::exchange(stop_, {}).request_stop(); }

void Saver::run(const std::function<std::function<void()>(const std::stop_token&, Warnings&)>& work) {
  ++pending_;
  Q_EMIT progressed(-1);
  thread_.start([this, work, stop = stop_.get_token()] {
    Warnings warnings;
    std::function<void()> done;
    try {
      done = work(stop, warnings);
    } catch (const Cancelled&) {
      warnings = {"Saving was cancelled, and nothing was written."};
    } catch (const std::bad_alloc&) {
      warnings = {"There is not enough memory for this."};
    } catch (const std::exception& error) {
      warnings = {error.what()};
    }
    QMetaObject::invokeMethod(
        this,
        [this, warnings, done] {
          if (--pending_ == 0) Q_EMIT progressed(1);
          for (const auto& sentence : warnings) Q_EMIT workspace_.notice(QString::fromStdString(sentence));
          if (done) done();
        },
        Qt::QueuedConnection);
  });
}

void Saver::write(const fs::path& path, const std::function<void(const std::stop_token&, Warnings&)>& work,
                  const std::function<void()>& done) {
  run([this, path, work, done, inputs = std::array{workspace_.side(0).input, workspace_.side(1).input}](
          const std::stop_token& stop, Warnings& warnings) {
    for (const auto& input : inputs) {
      if (input) refuse_overwriting(input->spec.path, path);
    }
    work(stop, warnings);
    return [this, path, done] {
      Q_EMIT workspace_.remark(tr("Saved '%1'.").arg(to_text(path)));
      if (done) done();
    };
  });
}

QString Saver::suggestion(const QString& suffix) const {
  const bool from_file = workspace_.has_input() && workspace_.side().input->spec.is_file();
  return (from_file ? to_text(fs::path(workspace_.side().input->spec.path).replace_extension()) : "hopscope") + suffix;
}

ExportPlan Saver::plan() const {
  return {{workspace_.side().input, workspace_.settings(), workspace_.sweep(), page_, std::nullopt, labels_.labels(),
           labels_.path(), ""},
          canvas_.scene()};
}

void Saver::export_figure(const ExportPlan& plan, const fs::path& path) {
  page_ = plan.command.page;
  write(path, [this, plan, path](const std::stop_token& stop, Warnings&) {
    const auto format = figure_format(path);
    Figure figure(plan.scene, plan.command.page);
    OutputFile output(path);
    engine_.run([&](const std::shared_ptr<Backend>& backend) {
      figure.render(backend, stop, [this](double fraction) { Q_EMIT progressed(0.9 * fraction); });
    });
    figure.write(format, output, plan.has_command() ? plan.command.line(path.filename()) : "", stop);
    output.commit();
  });
}

void Saver::copy_picture() {
  const double ratio = canvas_.devicePixelRatioF();
  run([this, scene = canvas_.scene(), page = Page{canvas_.size() * ratio, 96 * ratio, page_.theme}](
          const std::stop_token& stop, Warnings&) {
    Figure figure(scene, page);
    engine_.run([&](const std::shared_ptr<Backend>& backend) { figure.render(backend, stop); });
    return [this, image = figure.image()] {
      QGuiApplication::clipboard()->setImage(image);
      Q_EMIT workspace_.remark(tr("The picture is on the clipboard."));
    };
  });
}

void Saver::copy_command() {
  if (!plan().has_command()) {
    Q_EMIT workspace_.notice(tr("No command makes this view: it is a comparison, or input that has not been saved."));
    return;
  }
  QGuiApplication::clipboard()->setText(QString::fromStdString(plan().command.line("figure.png")));
  Q_EMIT workspace_.remark(tr("The command is on the clipboard."));
}

void Saver::save_sound(const fs::path& path, bool band_limited) {
  Excerpt excerpt = excerpt_of(workspace_, 0);
  const auto input = workspace_.side().input;
  const auto& recording = input->recording;
  if (!band_limited) {
    excerpt.band.reset();
    excerpt.channels.clear();
    for (int index = 0; index < recording->channels(); ++index)
      excerpt.channels.push_back(Signal::of(recording, {index}));
  }
  // A full history forgets its start while it is being saved.
  if (recording->is_growing() && recording->oldest() > 0)
    excerpt.samples.begin = std::max(excerpt.samples.begin, recording->oldest() + recording->rate_hz());
  const bool is_whole_live =
      input->spec.is_live() && !recording->is_growing() && !workspace_.selection() && !band_limited;
  write(
      path, [excerpt, path](const std::stop_token& stop, Warnings&) { save_excerpt(excerpt, path, stop); },
      [=, this] {
        if (is_whole_live && workspace_.side().input == input) Q_EMIT live_saved(path);
      });
}

void Saver::import_labels(const fs::path& path) {
  run([this, path, input = workspace_.side(0).input](const std::stop_token&, Warnings& warnings) {
    return [this, input, set = for_recording(read_labels(path, warnings), input->spec.name(), warnings)] {
      if (!workspace_.has_input() || workspace_.side(0).input->recording != input->recording) return;
      labels_.import(set);
      Q_EMIT workspace_.remark(tr("Read %n label(s).", nullptr, static_cast<int>(set.labels.size())));
    };
  });
}

void Saver::export_labels(const fs::path& path, LabelFormat format) {
  write(path, [path, format, set = labels_.labels(), nyquist_hz = workspace_.side(0).input->recording->rate_hz() / 2.0](
                  const std::stop_token&, Warnings& warnings) {
    save_text(path, format_labels(*set, format, nyquist_hz, warnings));
  });
}

void Saver::ask_export_figure() {
  make_export_dialog(plan(), engine_, &window_, [this](const ExportPlan& chosen) {
    ask_save_path(&window_, tr("Export a figure"), suggestion(""), {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
                  [this, chosen](const fs::path& path, int) { export_figure(chosen, path); });
  })->open();
}

void Saver::ask_save_screenshot() {
  ask_save_path(&window_, tr("Save a screenshot"), suggestion("-window"), {{"PNG", "png"}},
                [this, image = canvas_.screenshot(window_)](const fs::path& path, int) {
                  write(path, [image, path](const std::stop_token&, Warnings&) { write_screenshot(image, path); });
                });
}

void Saver::ask_save_sound(bool band_limited) {
  ask_save_path(&window_, tr("Save sound"), suggestion("-excerpt"),
                {{tr("WAV, 32-bit float"), "wav"}, {tr("FLAC, 24-bit"), "flac"}},
                [this, band_limited](const fs::path& path, int) {
                  if (workspace_.has_input()) save_sound(path, band_limited);
                });
}

void Saver::ask_import_labels() {
  ask_open_path(&window_, tr("Import labels"), tr("Labels (*.txt *.csv *.tsv *.json);;All files (*)"),
                [this](const fs::path& path, int) {
                  if (workspace_.has_input()) import_labels(path);
                });
}

void Saver::ask_export_labels() {
  ask_save_path(&window_, tr("Export labels"), suggestion("-labels"),
                {{tr("Audacity labels"), "txt"}, {tr("Raven selection table"), "txt"}, {"CSV", "csv"}},
                [this](const fs::path& path, int filter) {
                  if (workspace_.has_input()) export_labels(path, static_cast<LabelFormat>(filter));
                });
}

}  // namespace hopscope
