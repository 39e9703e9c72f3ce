#include "ui/shell/saver.hpp"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/api/label_clips.hpp"
#include "engine/labels/recording_rows.hpp"
#include "ui/figure/png_writer.hpp"
#include "ui/model/excerpt.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;

void write_screenshot(const QImage& image, const fs::path& path) {
  OutputFile output(path);
  PngWriter(output, image.size(), 96 * image.devicePixelRatio(), "")
      .append(image.convertToFormat(QImage::Format_RGB32));
  output.commit();
}

Saver::Saver(ShellModels& models)
    : models_(models), task_(models.activities, {}, Priority::ordinary, Task::Order::all_in_turn) {}

void Saver::run(const QString& title, const Work& work) {
  const auto work_with_warnings = [work](const JobControl& job) {
    throw_if_stopped(job.stop);
    Warnings warnings;
    Done done = work(job, warnings);
    return std::pair(std::move(done), std::move(warnings));
  };
  const auto succeeded = [this](const std::pair<Done, Warnings>& result) {
    models_.messages.warn(result.second);
    result.first();
    Q_EMIT ended(true);
  };
  task_.set_title(title);
  task_.run(work_with_warnings, succeeded, [this, title](const std::exception_ptr& error) {
    models_.messages.warn(is_cancellation(error) ? tr("%1 was cancelled, and nothing was changed.").arg(title)
                                                 : sentence_for(error));
    Q_EMIT ended(false);
  });
}

void Saver::write(const fs::path& path, const Writing& writing, const Done& done) {
  run(tr("Saving"),
      [this, path, writing, done, sides = models_.state().sides](const JobControl& job, Warnings& warnings) -> Done {
        for (const Side& side : sides) {
          if (side.input) refuse_overwriting(*side.input, path);
        }
        writing(job, warnings);
        return [this, path, done] {
          models_.messages.remark(tr("Saved '%1'.").arg(to_text(path)));
          if (done) done();
        };
      });
}

QString Saver::suggested_name(const QString& suffix) const {
  const auto& input = models_.state().side().input;
  if (input && input->spec.timeline) return display_text(input->spec.name()) + suffix;
  if (!input || !input->spec.is_file()) return "hopscope" + suffix;
  return to_text(fs::path(input->spec.path).replace_extension()) + suffix;
}

std::vector<PanelCommand> Saver::panels_on_show() const {
  const ViewState& state = models_.state();
  const auto panel_of = [&](int index) {
    const auto& input = state.sides.at(index).input;
    PanelCommand panel{.input = input,
                       .settings = state.settings(index),
                       .sweep = state.sweep,
                       .waveform = state.shows_waveform ? std::optional(state.waveform) : std::nullopt,
                       .labels = models_.labels.labels_of(index),
                       .has_own_bar = state.other_ranges && state.comparison == Comparison::beside};
    if (state.other_ranges && index != state.active) panel.settings.view = state.other_ranges->view;
    if (models_.pictures.freshness() == PictureModel::Freshness::exact)
      panel.settings.appearance.db = models_.pictures.db_range_of(index);

    if (const OpenDocument* const document = models_.labels.document_of(index)) panel.labels_path = document->path();
    if (panel.labels_path.empty() && !input->info.markers.empty()) panel.labels_path = input->spec.path;
    if (input->spec.timeline) panel.labels_path = saved_labels_word;
    return panel;
  };
  if (state.comparison == Comparison::beside) return {panel_of(0), panel_of(1)};
  if (state.comparison != Comparison::difference) return {panel_of(state.active)};

  const Pane& pane = models_.pictures.scene().panes.front();
  PanelCommand difference = panel_of(1);
  difference.settings.analysis = pane.analysis;
  difference.labels = nullptr;
  difference.is_aligned = state.aligned.has_value();
  const PaneMinus& minus = pane.minus ? *pane.minus : pane.against.value();
  const bool is_plain_file = minus.input->recording != pane.input->recording && minus.input->spec.is_file() &&
                             !minus.input->spec.raw && minus.channel == ChannelChoice();
  if (is_plain_file) {
    difference.minus = minus.input;
  } else {
    difference.other_minus = minus;
  }
  return {difference};
}

void Saver::export_figure(const FigureCommand& command, const fs::path& path) {
  page_ = command.page;
  write(path, [&engine = models_.engine, command, path](const JobControl& job, Warnings&) {
    constexpr double share_of_rendering = 0.9;
    command.refuse_overwriting_inputs(path);
    const FigureFormat format = figure_format(path);
    Figure figure(command.scene(), command.page);
    OutputFile output(path);
    figure.render({engine, job.stop, job.progress.between(0, share_of_rendering)});
    figure.write(format, output, command.has_line() ? command.line(path, InputSpec::Paths::without_folders) : "",
                 job.stop);
    output.commit();
  });
}

void Saver::copy_picture() {
  const PictureModel& pictures = models_.pictures;
  const Page page{.pixels = pictures.canvas_size(), .dpi = 96 * pictures.style().scale, .theme = page_.theme};
  run(tr("Copying"),
      [this, &engine = models_.engine, scene = pictures.scene_to_export(), page](const JobControl& job,
                                                                                 Warnings&) -> Done {
        Figure figure(scene, page);
        figure.render(job.on(engine));
        return [this, image = figure.image()] {
          QGuiApplication::clipboard()->setImage(image);
          models_.messages.remark(tr("The picture is on the clipboard."));
        };
      });
}

void Saver::copy_command() {
  const FigureCommand command{.panels = panels_on_show(), .page = page_};
  if (!command.has_line()) {
    return models_.messages.warn(
        tr("No command makes this view: it is a difference of settings, or input that has not been saved."));
  }
  QGuiApplication::clipboard()->setText(QString::fromStdString(command.line("figure.png")));
  models_.messages.remark(tr("The command is on the clipboard."));
}

void Saver::save_screenshot(const QImage& image, const fs::path& path) {
  write(path, [image, path](const JobControl&, Warnings&) { write_screenshot(image, path); });
}

void Saver::write_excerpt(Excerpt excerpt, const fs::path& path, const Done& done) {
  // A full history forgets its start while it is being saved, so that is given a second's lead.
  const Recording& recording = *excerpt.channels.front().recording;
  if (recording.is_growing() && recording.oldest() > 0) {
    excerpt.samples.begin =
        std::max(excerpt.samples.begin, recording.oldest() + static_cast<std::int64_t>(recording.rate_hz()));
  }
  for (Signal& channel : excerpt.channels) channel = channel.unscaled();
  write(
      path, [excerpt, path](const JobControl& job, Warnings&) { save_excerpt(excerpt, path, job.stop, job.progress); },
      done);
}

void Saver::save_sound(const fs::path& path, Frequencies frequencies) {
  const ViewState& state = models_.state();
  const auto recording = state.side().recording();
  const bool is_finished_capture = state.side().input->spec.is_live() && !recording->is_growing();
  if (is_finished_capture && !state.selection && frequencies == Frequencies::all) {
    return save_whole(recording, path, [this, recording, path] {
      if (models_.state().side().recording() == recording) models_.loader.open({path});
    });
  }

  Excerpt excerpt = excerpt_of(state, 0);
  if (frequencies == Frequencies::all) {
    excerpt.band.reset();
    excerpt.channels = all_channels_of(recording);
  }
  if (state.side().input->spec.is_live()) return write_excerpt(excerpt, path, {});
  write_clip(excerpt, std::nullopt, path);
}

void Saver::write_clip(const Excerpt& excerpt, std::optional<Demodulation> demodulation, const fs::path& path) {
  const double rate_hz = excerpt.channels.front().rate_hz();
  const Band band = excerpt.band_or_all();
  const Box box{static_cast<double>(excerpt.samples.begin) / rate_hz,
                static_cast<double>(excerpt.samples.end) / rate_hz, band.low_hz, band.high_hz};
  std::vector<Channel> channels(excerpt.channels.size());
  std::ranges::transform(excerpt.channels, channels.begin(), &Signal::channel);
  write(path, [=, input = models_.state().side().input](const JobControl& job, Warnings&) {
    api::save_clip(*input, api::excerpt_in(*input, channels, box), demodulation, path, job.stop, job.progress);
  });
}

void Saver::save_label_clips(const LabelSnapshot& labels, const fs::path& folder, double pad_s) {
  run(tr("Saving"), [=, this, input = models_.state().side().input](const JobControl& job, Warnings& warnings) -> Done {
    const api::ClipChoice choice{.channels = ChannelChoice().searched(input->recording->channels()), .pad_s = pad_s};
    api::ClipNames names = api::ClipNames::in_folder(folder);
    const std::vector<api::LabelClip> clips = api::plan_clips(*input, *labels, choice, names);
    warnings = api::save_clips(*input, clips, choice, job.stop, job.progress);
    return [this, folder, count = std::ssize(clips) - std::ssize(warnings)] {
      models_.messages.remark(tr("Saved %1 in '%2'.").arg(counted(count, "clip"), to_text(folder)));
    };
  });
}

void Saver::save_whole(const std::shared_ptr<const Recording>& recording, const fs::path& path, const Done& done) {
  const Excerpt whole{.channels = all_channels_of(recording), .samples = {recording->oldest(), recording->length()}};
  write_excerpt(whole, path, [this, recording, done] {
    saved_whole_.emplace_back(recording);
    done();
  });
}

bool Saver::has_saved_whole(const std::shared_ptr<const Recording>& recording) const {
  return std::ranges::any_of(saved_whole_, [&](const auto& saved) { return saved.lock() == recording; });
}

void Saver::import_labels(const fs::path& path, const LabelReading& reading) {
  run(tr("Importing"),
      [this, path, reading, input = models_.state().side().input](const JobControl& job, Warnings& warnings) -> Done {
        LabelSet set;
        try {
          set = read_labels_for(*input, path, reading, warnings, job.stop);
        } catch (const UnknownColumns& table) {
          return [this, path, table] { Q_EMIT needs_columns(path, table); };
        } catch (const OtherRecording& other) {
          LabelReading with_its_name = reading;
          with_its_name.recording_name = other.named_file;
          return [this, path, with_its_name] { Q_EMIT needs_consent(path, with_its_name); };
        }
        return [this, input, labels = std::make_shared<const LabelList>(LabelList::of(std::move(set)))] {
          if (models_.state().side().recording() != input->recording) {
            return models_.messages.warn(
                tr("The labels were not imported, since their recording is no longer the active one."));
          }
          models_.labelling.import(labels);
          models_.messages.remark(tr("Read %n label(s).", nullptr, static_cast<int>(labels->entries.size())));
        };
      });
}

void Saver::export_annotations(const LabelSnapshot& labels, const fs::path& path, const Done& done) {
  write(
      path,
      [labels, path, input = models_.state().side().input](const JobControl&, Warnings&) {
        save_text(path, format_annotations(labels->to_set(), *input));
      },
      done);
}

void Saver::export_labels(const LabelSnapshot& labels, const fs::path& path, LabelFormat format, const Done& done) {
  // Labels that were left behind unsaved belong to a recording whose rate is no longer known.
  const auto recording = labels == models_.labels.labels() || labels == models_.labels.all_labels()
                             ? models_.state().side().recording()
                             : nullptr;
  if (format == LabelFormat::sigmf && recording) return export_annotations(labels, path, done);
  const auto axis = recording ? std::optional(recording->frequencies()) : std::nullopt;
  const auto writing = [labels, path, format, axis, recording, own_file = models_.labels.path()](const JobControl& job,
                                                                                                 Warnings& warnings) {
    refuse_overwriting(own_file, path);
    // The other formats have no place for a file.
    const bool names_files = format == LabelFormat::csv || format == LabelFormat::raven;
    const auto* const timeline = names_files ? dynamic_cast<const Timeline*>(recording.get()) : nullptr;
    LabelSet set = labels->to_set();
    set.duration_s = recording ? recording->duration_s() : 0;
    if (timeline != nullptr) set = by_file(std::move(set), *timeline);
    if (timeline != nullptr && format == LabelFormat::raven)
      set = with_raven_places(std::move(set), durations_of(*timeline));
    const std::string text = format_labels(set, format, axis, warnings);
    throw_if_stopped(job.stop);
    save_text(path, text);
  };
  write(path, writing, done);
}

}  // namespace hopscope
