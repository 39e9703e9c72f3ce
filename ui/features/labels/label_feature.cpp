#include <QMenuBar>

#include "engine/labels/true_labels.hpp"
#include "ui/canvas/gestures.hpp"
#include "ui/features/labels/label_feature.hpp"
#include "ui/features/labels/labels_panel.hpp"
#include "ui/widgets/save_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

void add_editing(QMenu* menu, const LabelParts& parts, LabelTable& table) {
  Labelling& labelling = parts.models.labelling;
  Actions& actions = parts.actions;
  const auto rename = [&docks = parts.docks, &table] {
    docks.bring_forward("labels");
    table.rename_chosen();
  };
  QObject::connect(parts.canvas.findChild<Gestures*>(), &Gestures::rename_requested, menu, rename);
  QObject::connect(&table, &LabelTable::visit_ended, &parts.canvas, qOverload<>(&QWidget::setFocus));

  QAction* label = actions.add(menu, tr("Label the selection or cursor"), tr("Ctrl+B"), [&labelling, rename] {
    if (labelling.label_selection()) rename();
  });
  actions.add(menu, tr("Rename the label"), Qt::Key_F2, rename);
  actions.add(menu, tr("Delete the label"), Qt::Key_Delete, [&table] { table.remove_selected(); });
  parts.tools.add_button(label, "label", tr("Label"), tr("Label the selection or the cursor"));
  parts.picture_menu.addSeparator();
  parts.picture_menu.addActions(menu->actions());
  actions.add(menu, tr("Next label"), Qt::Key_N, [&labelling] { labelling.step(1); });
  actions.add(menu, tr("Previous label"), tr("Shift+N"), [&labelling] { labelling.step(-1); });
}

/// While something is selected, the keys that the user has bound to names come before all others on the picture.
class NameKeys final : public QObject {
 public:
  NameKeys(LabelModels& models, QWidget& canvas) : QObject(&canvas), models_(models) {
    canvas.installEventFilter(this);
  }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
    const auto* const key = static_cast<QKeyEvent*>(event);
    const auto& names = models_.preferences.get().name_keys;
    const auto found = names.find(key->text().toStdString());
    if (found == names.end() || !models_.state().selection ||
        key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
      return false;
    if (event->type() == QEvent::KeyPress) models_.labelling.name_selection(found->second);
    event->accept();
    return true;
  }

  LabelModels& models_;
};

void add_name_keys(QMenu* menu, const LabelParts& parts) {
  new NameKeys(parts.models, parts.canvas);
  QMenu* names = menu->addMenu(tr("Label as"));
  parts.picture_menu.addMenu(names);
  QAction* edit = parts.actions.add(menu, tr("Keys for names…"), tr("Ctrl+Shift+B"),
                                    [parts] { make_name_keys_dialog(parts.models, &parts.window)->open(); });
  QObject::connect(names, &QMenu::aboutToShow, names, [&models = parts.models, names, edit] {
    names->clear();
    for (const auto& [key, name] : models.preferences.get().name_keys) {
      Actions::add_anytime(names, menu_text(name) + '\t' + menu_text(key), {},
                           [&models, name = name] { models.labelling.name_selection(name); });
    }
    names->addSeparator();
    names->addAction(edit);
  });
}

void add_undoing(QMenu* menu, LabelModels& models) {
  QAction* undo = Actions::add_anytime(menu, tr("Undo"), tr("Ctrl+Z"), [&models] { models.labelling.undo(); });
  QAction* redo = Actions::add_anytime(menu, tr("Redo"), {}, [&models] { models.labelling.redo(); });
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});

  const auto follow_history = [&models, undo, redo] {
    const OpenDocument* open = models.labels.document();
    undo->setEnabled(open != nullptr && open->document().can_undo());
    redo->setEnabled(open != nullptr && open->document().can_redo());
  };
  QObject::connect(&models.labels, &LabelStore::changed, undo, follow_history);
  follow_history();
}

void add_tables(QMenu* menu, const LabelParts& parts) {
  parts.actions.add(menu, tr("Import labels…"), tr("Ctrl+I"), [parts] {
    ask_open_path(&parts.window, tr("Import labels"),
                  tr("Labels (*.txt *.csv *.tsv *.lab *.TextGrid *.eaf *.json);;All files (*)"),
                  [parts](const fs::path& path, int) {
                    if (parts.models.state().has_input()) parts.saver.import_labels(path);
                  });
  });
  QObject::connect(&parts.saver, &Saver::needs_columns, menu,
                   [parts](const fs::path& path, const UnknownColumns& table) {
                     make_columns_dialog(table, &parts.window, [parts, path](const std::vector<std::string>& names) {
                       if (parts.models.state().has_input()) parts.saver.import_labels(path, {.column_names = names});
                     })->open();
                   });

  QObject::connect(
      &parts.saver, &Saver::needs_consent, menu, [parts](const fs::path& path, const LabelReading& reading) {
        const auto import = [parts, path, reading] {
          if (parts.models.state().has_input()) parts.saver.import_labels(path, reading);
        };
        ask_question(
            &parts.window, tr("These labels are for another file"),
            tr("The table was made for '%1'.").arg(display_text(reading.recording_name)),
            {{.text = tr("It is this recording"), .tip = tr("Import the labels all the same"), .act = import}});
      });

  LabelModels& models = parts.models;
  QAction* markers = Actions::add_anytime(menu, tr("Import the recording's markers"), {}, [&models] {
    const FileInfo& info = models.state().side().input->info;
    models.labelling.import(
        std::make_shared<const LabelList>(LabelList::of(marker_labels(info.markers, info.time_base))));
  });
  markers->setEnabled(false);
  models.workspace.on_change(Aspect::input | Aspect::arrangement, markers, [&models, markers] {
    markers->setEnabled(models.state().has_input() && !models.state().side().input->info.markers.empty());
  });
  parts.actions.add(menu, tr("Export labels…"), tr("Ctrl+Shift+I"), [parts] {
    ask_label_table_path(parts.window, parts.saver.suggested_name("-labels"),
                         [parts](const fs::path& path, LabelFormat format) {
                           parts.saver.export_labels(parts.models.labels.labels(), path, format);
                         });
  });
}

void add_rejected_switch(QMenu* menu, LabelModels& models) {
  QAction* rejected = Actions::add_anytime(menu, tr("Include rejected hits"), {}, [&labels = models.labels] {
    labels.show_rejected(!labels.shows_rejected());
  });
  rejected->setCheckable(true);
  QObject::connect(menu, &QMenu::aboutToShow, rejected,
                   [&labels = models.labels, rejected] { rejected->setChecked(labels.shows_rejected()); });
}

}  // namespace

void add_label_feature(const LabelParts& parts) {
  auto* const panel = new LabelsPanel(parts.models);
  parts.docks.add({"labels", tr("Labels"), Docks::Area::bottom, 5}, panel);

  QMenu* menu = &parts.menus.labels;
  add_editing(menu, parts, panel->table());
  add_name_keys(menu, parts);
  menu->addSeparator();
  add_undoing(menu, parts.models);
  menu->addSeparator();
  add_tables(menu, parts);
  add_rejected_switch(menu, parts.models);
}

}  // namespace hopscope
