
#include "ui/features/tracks/track_feature.hpp"
#include "engine/api/tracks.hpp"
#include "ui/features/tracks/figure/track_painter.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// Of the selection's time, or else of all.
void ask_export_track(const TrackParts& parts, TrackKind kind) {
  const ViewState& state = parts.models.state();
  const auto save =
      [request = TrackRequest::of(state.signal(), kind, state.appearance.tracks.settings, state.side().analysis),
       range = state.selection ? state.selection->box : state.limits(), input = state.side().input,
       &engine = parts.models.engine](const fs::path& path, const JobControl& job) {
        OutputFile output(path);
        api::write_track(*input, request, range, output, job.on(engine));
        output.commit();
      };
  ask_table_path(parts, tr("Export a track"), QString("-") + name_of(kind), [parts, save](const fs::path& path) {
    parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, job); });
  });
}

void add_tracks(QMenu* menu, const TrackParts& parts) {
  Workspace& workspace = parts.models.workspace;
  const auto add_switch = [&](const QString& text, const QString& key, const Actions::Switch& act,
                              const std::function<bool(const TrackLook&)>& is_on) {
    QAction* action = Actions::add_switch(menu, text, key, act);
    workspace.on_change(Aspect::appearance, action, [&workspace, action, is_on] {
      action->setChecked(is_on(workspace.state().appearance.tracks));
    });
    return action;
  };
  auto* exports = parts.menus.exports.addMenu(tr("Track"));
  for (const auto& [kind, text, key] : {std::tuple{TrackKind::pitch, tr("Pitch"), "Shift+P"},
                                        {TrackKind::formants, tr("Formants"), "Shift+F"},
                                        {TrackKind::intensity, tr("Intensity"), "Shift+I"},
                                        {TrackKind::peak, tr("Peak frequency"), "Shift+Q"}}) {
    const auto show = [parts, kind = kind](bool on) {
      parts.models.workspace.change(show_track, kind, on);
      if (on) parts.panels.unfold("tracks");
    };
    for (QAction* action :
         {add_switch(text, key, show, [kind = kind](const TrackLook& look) { return look.shows(kind); }),
          parts.actions.add(exports, text + "…", {}, [parts, kind = kind] { ask_export_track(parts, kind); })}) {
      if (kind != TrackKind::peak) parts.actions.show_while(action, &ViewState::shows_no_iq);
    }
  }
  QAction* const in_rows = add_switch(
      tr("Pitch and intensity in rows"), "Shift+R",
      [&workspace](bool on) { workspace.change([on](ViewState& state) { state.appearance.tracks.in_rows = on; }); },
      [](const TrackLook& look) { return look.in_rows; });
  parts.actions.show_while(in_rows, &ViewState::shows_no_iq);
}

QString pointer_note_of(const TrackModel& tracks) {
  QString note;
  for (const auto& [name, unit, stats] : tracks.at_pointer()) {
    if (!std::isnan(stats.mean))
      note += QString("   %1 %2 %3").arg(name, signed_number(stats.mean, stats.mean < 1000 ? 1 : 0), unit);
  }
  return note;
}

}  // namespace

void add_track_feature(const TrackParts& parts) {
  parts.menus.analyse.addSeparator();
  add_tracks(parts.menus.analyse.addMenu(tr("Tracks")), parts);
  parts.panels.add_section({"tracks", tr("Tracks")}, Sidebar::Page::display, 3, make_tracks_panel(parts.models),
                           Panels::Fold::folded);

  const TrackModel& tracks = parts.models.tracks;
  parts.canvas.add_overlay(make_track_overlay([&tracks]() -> const std::vector<TrackPlot>& { return tracks.plots(); }));
  QObject::connect(&tracks, &TrackModel::plots_changed, &parts.canvas, &Canvas::repaint_unless_picture_is_due);
  QObject::connect(&tracks, &TrackModel::read, &parts.status,
                   [&tracks, &status = parts.status] { status.set_pointer_note(pointer_note_of(tracks)); });
}

}  // namespace hopscope
