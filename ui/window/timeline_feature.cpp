#include "ui/panels/days_panel.hpp"
#include "ui/panels/files_panel.hpp"
#include "ui/window/features.hpp"

namespace hopscope {
namespace {

/// A view of a whole file or more shows the file. A closer one keeps its length, and its place within the file.
void show_segment(Context& context, const Timeline& timeline, std::size_t index) {
  Viewport view = context.state().view;
  const std::size_t from = context.files.current().value();
  const bool is_closer = view.start_s >= timeline.start_s(from) && view.end_s <= timeline.end_s(from) &&
                         view.duration_s() < 0.999 * (timeline.end_s(from) - timeline.start_s(from));
  const double room_s = timeline.end_s(index) - timeline.start_s(index);
  const double length_s = is_closer ? std::min(view.duration_s(), room_s) : room_s;
  view.start_s =
      timeline.start_s(index) + (is_closer ? std::min(view.start_s - timeline.start_s(from), room_s - length_s) : 0);
  view.end_s = view.start_s + length_s;
  context.navigator.set_view(view, Navigator::Move::jump);
}

void go_to_file(const WindowParts& parts, int index) {
  const FileList& files = parts.context.files;
  if (const Timeline* timeline = files.timeline()) {
    if (index < std::ssize(timeline->segments())) show_segment(parts.context, *timeline, index);
  } else if (index != files.current()) {
    parts.opener.open_alike({.path = files.at(index).path, .raw = parts.context.state().side().input->spec.raw});
  }
}

/// Past any files that cannot be opened. From a view of many files, the first step is into the one in its middle.
void step(const WindowParts& parts, int direction) {
  const FileList& files = parts.context.files;
  const auto current = files.current();
  if (!current) return;
  const Timeline* timeline = files.timeline();
  const int count = timeline != nullptr ? static_cast<int>(timeline->segments().size()) : files.size();
  if (timeline != nullptr && parts.context.state().view.duration_s() >= timeline->duration_s() && count > 1)
    return go_to_file(parts, direction > 0 ? 0 : count - 1);

  int next = *current + direction;
  while (next >= 0 && next < count && !files.at(next).problem.empty()) next += direction;
  if (next >= 0 && next < count) return go_to_file(parts, next);
  parts.context.messages.remark(direction > 0 ? tr("This is the last file.") : tr("This is the first file."));
}

void ask_export_days(const WindowParts& parts, const DailyRequest& request, const DailyPlot& plot) {
  ask_save_path(
      &parts.window, tr("Export the days"), parts.saver.suggested_name("-days"),
      {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
      [parts, request, plot](const std::filesystem::path& path, int) { parts.saver.export_days(request, plot, path); });
}

}  // namespace

void add_file_steps(QMenu* menu, const WindowParts& parts) {
  const auto stepping = [parts](int direction) {
    return [parts, direction] { parts.context.files.want([parts, direction] { step(parts, direction); }); };
  };
  parts.actions.add(menu, tr("Next file"), Qt::Key_PageDown, stepping(1));
  parts.actions.add(menu, tr("Previous file"), Qt::Key_PageUp, stepping(-1));

  auto* const files = parts.window.findChild<FilesPanel*>();
  QObject::connect(files, &FilesPanel::file_chosen, files, [parts](int index) { go_to_file(parts, index); });
  QObject::connect(files, &FilesPanel::open_requested, files,
                   [parts](const InputSpec& spec) { parts.opener.open(spec); });
  QObject::connect(
      parts.window.findChild<DaysPanel*>(), &DaysPanel::export_requested, files,
      [parts](const DailyRequest& request, const DailyPlot& plot) { ask_export_days(parts, request, plot); });

  QObject::connect(&parts.context.loader, &Loader::opened, files, [parts](const Input& input) {
    const Timeline* timeline = timeline_of(input);
    if (timeline == nullptr || !parts.docks.named("files").isHidden()) return;
    if (timeline->start()) parts.docks.named("days").show();
    parts.docks.bring_forward("files");
  });
}

}  // namespace hopscope
