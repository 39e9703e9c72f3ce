#include <QMenuBar>

#include "engine/api/tracks.hpp"
#include "ui/window/features.hpp"
#include "ui/window/tier_bar.hpp"
#include "ui/window/transport.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// Of the selection's time, or else of all.
void ask_export_track(const WindowParts& parts, TrackKind kind) {
  const ViewState& state = parts.context.state();
  const auto save =
      [request = TrackRequest::of(state.signal(), kind, state.appearance.tracks.settings, state.side().analysis),
       range = state.selection ? state.selection->box : state.limits(), input = state.side().input,
       &engine = parts.context.engine](const fs::path& path, const JobControl& job) {
        OutputFile output(path);
        api::write_track(*input, request, range, output, job.on(engine));
        output.commit();
      };
  ask_table_path(parts, tr("Export a track"), QString("-") + name_of(kind), [parts, save](const fs::path& path) {
    parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, job); });
  });
}

void add_tracks(QMenu* menu, const WindowParts& parts) {
  Workspace& workspace = parts.context.workspace;
  const auto add_switch = [&](const QString& text, const QString& key, const Actions::Switch& act,
                              const std::function<bool(const TrackLook&)>& is_on) {
    QAction* action = Actions::add_switch(menu, text, key, act);
    workspace.on_change(Aspect::appearance, action, [&workspace, action, is_on] {
      action->setChecked(is_on(workspace.state().appearance.tracks));
    });
  };
  auto* exports = new QMenu(tr("Export a track"), menu);
  for (const auto& [kind, text, key] : {std::tuple{TrackKind::pitch, tr("Pitch"), "Shift+P"},
                                        {TrackKind::formants, tr("Formants"), "Shift+F"},
                                        {TrackKind::intensity, tr("Intensity"), "Shift+I"},
                                        {TrackKind::peak, tr("Peak frequency"), "Shift+Q"}}) {
    const auto show = [parts, kind = kind](bool on) {
      parts.context.workspace.change(show_track, kind, on);
      if (on && parts.context.state().has_input()) parts.docks.bring_forward("tracks");
    };
    add_switch(text, key, show, [kind = kind](const TrackLook& look) { return look.shows(kind); });
    parts.actions.add(exports, text + "…", {}, [parts, kind = kind] { ask_export_track(parts, kind); });
  }
  add_switch(
      tr("Pitch and intensity in rows"), "Shift+R",
      [&workspace](bool on) { workspace.change([on](ViewState& state) { state.appearance.tracks.in_rows = on; }); },
      [](const TrackLook& look) { return look.in_rows; });
  menu->addMenu(exports);
}

void ask_tier_name(const WindowParts& parts, bool has_points) {
  QInputDialog* dialog = input_dialog(
      &parts.window, has_points ? tr("Add a tier of points") : tr("Add a tier of intervals"), tr("Its name:"));
  QObject::connect(dialog, &QInputDialog::textValueSelected, dialog,
                   [&tiers = parts.context.tiers, has_points](const QString& name) {
                     if (!name.trimmed().isEmpty()) tiers.add_tier(name.trimmed().toStdString(), has_points);
                   });
  dialog->open();
}

void add_tier_keys(QMenu* menu, const WindowParts& parts, TierBar* bar) {
  Context& context = parts.context;
  TierEditing& tiers = context.tiers;
  // Other controls keep these keys.
  const auto add = [&](const QString& text, const char* key, const Actions::Act& act) {
    QAction* action = parts.actions.add(menu, text, QKeySequence(key), [bar, act] {
      bar->commit();
      act();
    });
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    parts.canvas.addAction(action);
    bar->addAction(action);
  };
  add(tr("Add a boundary, or type"), "Return", [&tiers, bar] {
    if (!tiers.text()) tiers.add_boundary();
    bar->start_typing();
  });
  add(tr("Remove the boundary"), "Alt+Backspace", [&tiers] { tiers.remove_boundary(); });

  const auto small_step_s = [&context](int direction) { return direction * context.state().view.duration_s() / 200; };
  for (const int direction : {-1, 1}) {
    const bool is_back = direction < 0;
    add(is_back ? tr("Previous interval") : tr("Next interval"), is_back ? "Alt+Left" : "Alt+Right",
        [&tiers, direction] { tiers.step(direction); });
    add(is_back ? tr("Tier above") : tr("Tier below"), is_back ? "Alt+Up" : "Alt+Down",
        [&tiers, direction] { tiers.set_current(tiers.current() + direction); });
    add(is_back ? tr("Move the boundary left") : tr("Move the boundary right"),
        is_back ? "Alt+Shift+Left" : "Alt+Shift+Right", [=, &tiers] { tiers.nudge_boundary(small_step_s(direction)); });
    add(is_back ? tr("Cursor left") : tr("Cursor right"), is_back ? "Ctrl+Left" : "Ctrl+Right", [=, &context] {
      const ViewState& state = context.state();
      const bool keeps_cursor = !state.selection || state.cursor.seconds == state.selection->box.end_s;
      const double from_s = keeps_cursor ? state.cursor.seconds : state.selection->box.start_s;
      const double to_s = std::clamp(from_s + small_step_s(direction), 0.0, state.limits().end_s);
      context.workspace.change(place_cursor, Cursor{to_s});
      context.navigator.reveal({to_s, to_s});
    });
  }
}

void add_tiers(QMenu* menu, const WindowParts& parts) {
  auto* const bar = parts.window.findChild<TierBar*>();
  parts.actions.add(menu, tr("Add a tier of intervals…"), tr("Ctrl+N"), [parts] { ask_tier_name(parts, false); });
  parts.actions.add(menu, tr("Add a tier of points…"), tr("Ctrl+Shift+N"), [parts] { ask_tier_name(parts, true); });
  QMenu* editing = menu->addMenu(tr("Edit the tier"));
  add_tier_keys(editing, parts, bar);
  TierEditing& tiers = parts.context.tiers;
  parts.actions.add(editing, tr("Remove the tier"), {}, [&tiers] { tiers.remove_tier(); });
  QAction* save = parts.actions.add(menu, tr("Save as TextGrid…"), tr("Ctrl+Alt+S"), [parts, bar] {
    bar->commit();
    ask_save_path(&parts.window, tr("Save as TextGrid"), parts.saver.suggested_name(""), {{"TextGrid", "TextGrid"}},
                  [parts](const fs::path& path, int) {
                    parts.saver.export_labels(parts.context.labels.labels(), path, LabelFormat::textgrid);
                  });
  });

  QObject::connect(bar, &TierBar::save_requested, save, &QAction::trigger);
  QObject::connect(bar, &TierBar::open_requested, bar,
                   [parts](const fs::path& path) { parts.saver.import_labels(path); });
  QObject::connect(bar, &TierBar::play_requested, parts.window.findChild<Transport*>(), &Transport::play_afresh);
  QObject::connect(bar, &TierBar::typing_ended, &parts.canvas, qOverload<>(&QWidget::setFocus));
}

}  // namespace

void add_track_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Tracks"));
  add_tracks(menu, parts);
  menu->addSeparator();
  add_tiers(menu, parts);
}

}  // namespace hopscope
