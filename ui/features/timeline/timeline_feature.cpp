#include "ui/features/timeline/timeline_feature.hpp"
#include <QCheckBox>

#include "engine/api/pictures.hpp"
#include "ui/features/timeline/days_panel.hpp"
#include "ui/features/timeline/files_panel.hpp"

namespace hopscope {
namespace {

/// A view of a whole file or more shows the file. A closer one keeps its length, and its place within the file.
void show_segment(TimelineModels& models, const Timeline& timeline, std::size_t index) {
  Viewport view = models.state().view;
  const std::size_t from = models.files.current().value();
  const bool is_closer = view.start_s >= timeline.start_s(from) && view.end_s <= timeline.end_s(from) &&
                         view.duration_s() < 0.999 * (timeline.end_s(from) - timeline.start_s(from));
  const double room_s = timeline.end_s(index) - timeline.start_s(index);
  const double length_s = is_closer ? std::min(view.duration_s(), room_s) : room_s;
  view.start_s =
      timeline.start_s(index) + (is_closer ? std::min(view.start_s - timeline.start_s(from), room_s - length_s) : 0);
  view.end_s = view.start_s + length_s;
  models.navigator.set_view(view, Navigator::Move::jump);
}

void go_to_file(const TimelineParts& parts, int index) {
  const FileList& files = parts.models.files;
  if (const Timeline* timeline = files.timeline()) {
    if (index < std::ssize(timeline->segments())) show_segment(parts.models, *timeline, index);
  } else if (index != files.current()) {
    parts.opener.open_alike({.path = files.at(index).path, .raw = parts.models.state().side().input->spec.raw});
  }
}

/// Past any files that cannot be opened. From a view of many files, the first step is into the one in its middle.
void step(const TimelineParts& parts, int direction) {
  const FileList& files = parts.models.files;
  const auto current = files.current();
  if (!current) return;
  const Timeline* timeline = files.timeline();
  const int count = timeline != nullptr ? static_cast<int>(timeline->segments().size()) : files.size();
  if (timeline != nullptr && parts.models.state().view.duration_s() >= timeline->duration_s() && count > 1)
    return go_to_file(parts, direction > 0 ? 0 : count - 1);

  int next = *current + direction;
  while (next >= 0 && next < count && !files.at(next).problem.empty()) next += direction;
  if (next >= 0 && next < count) return go_to_file(parts, next);
  parts.models.messages.remark(direction > 0 ? tr("This is the last file.") : tr("This is the first file."));
}

/// On the page last used, with all that is not summarised yet.
void export_days(const TimelineParts& parts, DailyRequest request, const DailyPlot& plot,
                 const std::filesystem::path& path) {
  const Page page = parts.saver.page();
  request.width = std::max(1, page.bare ? page.pixels.width() : plot.area(page.pixels, page.style()).width());
  parts.saver.write(path, [&engine = parts.models.engine, request, plot, path, page](const JobControl& job, Warnings&) {
    OutputFile output(path);
    DailyPlot whole = plot;
    whole.levels = api::daily_levels(request, job.on(engine));
    whole.write(page, figure_format(path), output);
    output.commit();
  });
}

void ask_export_days(const TimelineParts& parts, const DailyRequest& request, const DailyPlot& plot) {
  ask_save_path(
      &parts.window, tr("Export the days"), parts.saver.suggested_name("-days"),
      {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
      [parts, request, plot](const std::filesystem::path& path, int) { export_days(parts, request, plot, path); });
}

/// Below the time axis, for a timeline that has gaps.
void add_gap_switch(const TimelineParts& parts) {
  auto* const closes = described(new QCheckBox(tr("Close gaps")), tr("Close gaps"),
                                 tr("Put the files side by side, without the time between them"));
  closes->setFocusPolicy(Qt::TabFocus);
  parts.status.add_control(closes);
  QObject::connect(closes, &QCheckBox::clicked, closes, [parts](bool on) {
    InputSpec spec = parts.models.state().side().input->spec;
    spec.timeline.value().closes_gaps = on;
    parts.opener.open_alike(spec);
  });

  const auto show = [parts, closes] {
    const auto& input = parts.models.state().side().input;
    const Timeline* const timeline = input ? timeline_of(*input) : nullptr;
    closes->setVisible(timeline != nullptr && !timeline->gaps()->empty());
    closes->setChecked(timeline != nullptr && input->spec.timeline->closes_gaps);
    parts.panels.set_has_tab("days", timeline != nullptr && timeline->start());
  };
  parts.models.workspace.on_change(Aspect::recording | Aspect::arrangement, closes, show);
  show();
}

}  // namespace

void add_timeline_feature(const TimelineParts& parts) {
  QMenu* menu = parts.menus.unlisted.addMenu(tr("Files"));
  const auto stepping = [parts](int direction) {
    return [parts, direction] { parts.models.files.want([parts, direction] { step(parts, direction); }); };
  };
  parts.actions.add(menu, tr("Next file"), Qt::Key_PageDown, stepping(1));
  parts.actions.add(menu, tr("Previous file"), Qt::Key_PageUp, stepping(-1));

  auto* const files = new FilesPanel(parts.models);
  auto* const days = new DaysPanel(parts.models);
  parts.panels.add_to_drawer({"files", tr("Files"), 8}, 5, files);
  parts.panels.add_to_drawer({"days", tr("Days"), 9}, 6, days, 0.4);
  QObject::connect(files, &FilesPanel::file_chosen, files, [parts](int index) { go_to_file(parts, index); });
  QObject::connect(files, &FilesPanel::open_requested, files,
                   [parts](const InputSpec& spec) { parts.opener.open(spec); });
  QObject::connect(
      days, &DaysPanel::export_requested, files,
      [parts](const DailyRequest& request, const DailyPlot& plot) { ask_export_days(parts, request, plot); });

  add_gap_switch(parts);
}

}  // namespace hopscope
