#include "ui/features/tiers/tier_feature.hpp"

#include <QInputDialog>
#include "ui/features/sound/transport.hpp"
#include "ui/features/tiers/tier_bar.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

void ask_tier_name(const TierParts& parts, bool has_points) {
  QInputDialog* dialog = input_dialog(
      &parts.window, has_points ? tr("Add a tier of points") : tr("Add a tier of intervals"), tr("Its name:"));
  QObject::connect(dialog, &QInputDialog::textValueSelected, dialog,
                   [&tiers = parts.models.tiers, has_points](const QString& name) {
                     if (!name.trimmed().isEmpty()) tiers.add_tier(name.trimmed().toStdString(), has_points);
                   });
  dialog->open();
}

void add_tier_keys(QMenu* menu, const TierParts& parts, TierBar* bar) {
  TierModels& models = parts.models;
  TierEditing& tiers = models.tiers;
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

  const auto small_step_s = [&models](int direction) { return direction * models.state().view.duration_s() / 200; };
  for (const int direction : {-1, 1}) {
    const bool is_back = direction < 0;
    add(is_back ? tr("Previous interval") : tr("Next interval"), is_back ? "Alt+Left" : "Alt+Right",
        [&tiers, direction] { tiers.step(direction); });
    add(is_back ? tr("Tier above") : tr("Tier below"), is_back ? "Alt+Up" : "Alt+Down",
        [&tiers, direction] { tiers.set_current(tiers.current() + direction); });
    add(is_back ? tr("Move the boundary left") : tr("Move the boundary right"),
        is_back ? "Alt+Shift+Left" : "Alt+Shift+Right", [=, &tiers] { tiers.nudge_boundary(small_step_s(direction)); });
    add(is_back ? tr("Cursor left") : tr("Cursor right"), is_back ? "Ctrl+Left" : "Ctrl+Right", [=, &models] {
      const ViewState& state = models.state();
      const bool keeps_cursor = !state.selection || state.cursor.seconds == state.selection->box.end_s;
      const double from_s = keeps_cursor ? state.cursor.seconds : state.selection->box.start_s;
      const double to_s = std::clamp(from_s + small_step_s(direction), 0.0, state.limits().end_s);
      models.workspace.change(place_cursor, Cursor{to_s});
      models.navigator.reveal({to_s, to_s});
    });
  }
}

}  // namespace

void add_tier_feature(const TierParts& parts) {
  parts.menus.edit.addSeparator();
  QMenu* menu = parts.menus.edit.addMenu(tr("Tiers"));
  auto* const bar = new TierBar(parts.models);
  parts.bars.addWidget(bar);
  parts.actions.add(menu, tr("Add a tier of intervals…"), tr("Ctrl+N"), [parts] { ask_tier_name(parts, false); });
  parts.actions.add(menu, tr("Add a tier of points…"), tr("Ctrl+Shift+N"), [parts] { ask_tier_name(parts, true); });
  QMenu* editing = parts.menus.unlisted.addMenu(tr("Tiers"));
  add_tier_keys(editing, parts, bar);
  TierEditing& tiers = parts.models.tiers;
  QAction* removal = parts.actions.add(menu, tr("Remove the tier"), {}, [&tiers] { tiers.remove_tier(); });
  QAction* save = parts.actions.add(&parts.menus.exports, tr("TextGrid…"), tr("Ctrl+Alt+S"), [parts, bar] {
    bar->commit();
    ask_save_path(&parts.window, tr("Save as TextGrid"), parts.saver.suggested_name(""), {{"TextGrid", "TextGrid"}},
                  [parts](const std::filesystem::path& path, int) {
                    parts.saver.export_labels(parts.models.labels.labels(), path, LabelFormat::textgrid);
                  });
  });

  removal->setVisible(false);
  QObject::connect(&tiers, &TierEditing::changed, removal,
                   [&tiers, removal] { removal->setVisible(!tiers.tiers().empty()); });
  QObject::connect(bar, &TierBar::save_requested, save, &QAction::trigger);
  QObject::connect(bar, &TierBar::open_requested, bar,
                   [parts](const std::filesystem::path& path) { parts.saver.import_labels(path); });
  QObject::connect(bar, &TierBar::play_requested, parts.window.findChild<Transport*>(), &Transport::play_afresh);
  QObject::connect(bar, &TierBar::typing_ended, &parts.canvas, qOverload<>(&QWidget::setFocus));
}

}  // namespace hopscope
