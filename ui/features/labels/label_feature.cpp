#include <QFileDialog>
#include <QMenuBar>

#include "engine/labels/true_labels.hpp"
#include "ui/canvas/gestures.hpp"
#include "ui/features/labels/label_feature.hpp"
#include "ui/features/labels/labels_panel.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/save_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

void add_editing(QMenu* menu, const LabelParts& parts, LabelTable& table) {
  Labelling& labelling = parts.models.labelling;
  Actions& actions = parts.actions;
  const auto rename = [&panels = parts.panels, &table] {
    panels.bring_out("labels");
    table.rename_chosen();
  };
  QObject::connect(parts.canvas.findChild<Gestures*>(), &Gestures::rename_requested, menu, rename);
  QObject::connect(&table, &LabelTable::visit_ended, &parts.canvas, qOverload<>(&QWidget::setFocus));

  QAction* label = actions.add(menu, tr("Label the selection or cursor"), tr("Ctrl+B"), [&labelling, rename] {
    if (labelling.label_selection()) rename();
  });
  QAction* renaming = actions.add(menu, tr("Rename the label"), Qt::Key_F2, rename);
  QAction* removal = actions.add(menu, tr("Delete the label"), Qt::Key_Delete, [&table] { table.remove_selected(); });
  parts.tools.add_button(ToolBar::Group::tools, label, "label", tr("Label"), tr("Label the selection or the cursor"));
  parts.picture_menu.addActions({label, renaming, removal});

  auto* const on_card = new QAction(tr("Label"), menu);
  QObject::connect(on_card, &QAction::triggered, label, &QAction::trigger);
  parts.models.workspace.on_change(Aspect::selection, on_card, [&models = parts.models, on_card] {
    on_card->setVisible(!models.state().chosen_label());
  });
  parts.box_actions.addAction(on_card);

  QMenu* steps = parts.menus.unlisted.addMenu(tr("Labels"));
  actions.add(steps, tr("Next label"), Qt::Key_N, [&labelling] { labelling.step(1); });
  actions.add(steps, tr("Previous label"), tr("Shift+N"), [&labelling] { labelling.step(-1); });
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
  QAction* edit = parts.actions.add(menu, tr("Label shortcuts…"), tr("Ctrl+Shift+B"),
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

void ask_for_clips(const LabelParts& parts) {
  const LabelSnapshot labels = parts.models.labels.labels();
  if (labels->entries.empty()) return parts.models.messages.remark(tr("There are no labels to save."));
  QDialog* const dialog = make_dialog(tr("Save each label as a clip"), &parts.window);
  auto* const form = static_cast<QFormLayout*>(dialog->layout());
  QDoubleSpinBox* const pad = number_box(tr("Margin"), tr("Kept before and after each label"), 0, 3600, 3, " s");
  form->addRow(tr("Margin"), pad);
  form->addRow(note_label(tr("Each clip holds its label's band, and goes into a folder for its name.")));
  add_buttons(dialog, tr("Choose a folder…"), tr("Where the folders for the names are made"), [=] {
    pad->interpretText();
    const auto save = [parts, labels, pad_s = pad->value()](const std::vector<fs::path>& folders) {
      if (parts.models.state().has_input()) parts.saver.save_label_clips(labels, folders.front(), pad_s);
    };
    dialog->accept();
    ask_open_paths(&parts.window, tr("Save the clips in"), {}, QFileDialog::Directory, save);
  });
  dialog->open();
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
  parts.actions.show_while(
      markers, [](const ViewState& state) { return state.has_input() && !state.side().input->info.markers.empty(); });

  parts.actions.add(&parts.menus.exports, tr("Labels…"), tr("Ctrl+Shift+I"), [parts] {
    ask_label_table_path(parts.window, parts.saver.suggested_name("-labels"),
                         [parts](const fs::path& path, LabelFormat format) {
                           parts.saver.export_labels(parts.models.labels.labels(), path, format);
                         });
  });
  parts.actions.add(&parts.menus.exports, tr("Each label as a clip…"), {}, [parts] { ask_for_clips(parts); });
}

void add_rejected_switch(QMenu* menu, LabelModels& models) {
  QAction* rejected = Actions::add_anytime(menu, tr("Include rejected hits"), {}, [&labels = models.labels] {
    labels.show_rejected(!labels.shows_rejected());
  });
  rejected->setCheckable(true);
  QObject::connect(menu, &QMenu::aboutToShow, rejected,
                   [&labels = models.labels, rejected] { rejected->setChecked(labels.shows_rejected()); });
}

void ask_export_shown(const LabelParts& parts, const ShownTable& table) {
  ask_table_path(parts, tr("Export the table"), "-table", [parts, table](const fs::path& path) {
    parts.saver.write(path, [table, path, &engine = parts.models.engine](const JobControl& job, Warnings&) {
      save_text(path, table.csv(job.on(engine)));
    });
  });
}

void add_measuring(const LabelParts& parts, LabelsPanel& panel) {
  LabelModels& models = parts.models;
  const LabelTableModel& rows = panel.table().rows();
  QObject::connect(&panel, &LabelsPanel::export_requested, &panel,
                   [parts, &rows] { ask_export_shown(parts, rows.shown()); });
  QObject::connect(&models.label_figures, &LabelFigures::failed, &models.messages, &Messages::report);

  parts.canvas.add_overlay(make_ends_overlay(models, [&panel, &rows] {
    return panel.isVisible() && (rows.choice().has("start_hz") || rows.choice().has("end_hz"));
  }));
  QObject::connect(&models.label_figures, &LabelFigures::changed, &parts.canvas,
                   &Canvas::repaint_unless_picture_is_due);
  QObject::connect(&rows, &LabelTableModel::columnsRemoved, &parts.canvas, &Canvas::repaint_unless_picture_is_due);
  QObject::connect(&rows, &LabelTableModel::columnsInserted, &parts.canvas, &Canvas::repaint_unless_picture_is_due);
}

}  // namespace

void add_label_feature(const LabelParts& parts) {
  auto* const panel = new LabelsPanel(parts.models);
  parts.panels.add_to_drawer({"labels", tr("Labels"), 5}, 3, panel, 0.3);
  add_measuring(parts, *panel);

  QMenu* menu = &parts.menus.edit;
  add_undoing(menu, parts.models);
  menu->addSeparator();
  add_editing(menu, parts, panel->table());
  add_name_keys(menu, parts);
  add_rejected_switch(menu, parts.models);
  add_tables(&parts.menus.file, parts);
}

}  // namespace hopscope
