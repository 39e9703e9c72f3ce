#include <QMenuBar>

#include "engine/labels/true_labels.hpp"
#include "ui/canvas/gestures.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/features.hpp"
#include "ui/window/save_dialogs.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

void add_editing(QMenu* menu, const WindowParts& parts) {
  Labelling& labelling = parts.context.labelling;
  Actions& actions = parts.actions;
  const auto rename = [&docks = parts.docks] { docks.show_labels().rename_chosen(); };
  QObject::connect(parts.canvas.findChild<Gestures*>(), &Gestures::rename_requested, menu, rename);
  QObject::connect(&parts.docks.labels(), &LabelTable::visit_ended, &parts.canvas, qOverload<>(&QWidget::setFocus));

  QAction* label = actions.add(menu, tr("Label the selection or cursor"), tr("Ctrl+B"), [&labelling, rename] {
    if (labelling.label_selection()) rename();
  });
  actions.add(menu, tr("Rename the label"), Qt::Key_F2, rename);
  actions.add(menu, tr("Delete the label"), Qt::Key_Delete,
              [&docks = parts.docks] { docks.labels().remove_selected(); });
  parts.tools.add_button(label, "label", tr("Label"), tr("Label the selection or the cursor"));
  parts.picture_menu.addSeparator();
  parts.picture_menu.addActions(menu->actions());
  actions.add(menu, tr("Next label"), Qt::Key_N, [&labelling] { labelling.step(1); });
  actions.add(menu, tr("Previous label"), tr("Shift+N"), [&labelling] { labelling.step(-1); });
}

/// While something is selected, the keys that the user has bound to names come before all others on the picture.
class NameKeys final : public QObject {
 public:
  NameKeys(Context& context, QWidget& canvas) : QObject(&canvas), context_(context) { canvas.installEventFilter(this); }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
    const auto* const key = static_cast<QKeyEvent*>(event);
    const auto& names = context_.preferences.get().name_keys;
    const auto found = names.find(key->text().toStdString());
    if (found == names.end() || !context_.state().selection ||
        key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
      return false;
    if (event->type() == QEvent::KeyPress) context_.labelling.name_selection(found->second);
    event->accept();
    return true;
  }

  Context& context_;
};

void add_name_keys(QMenu* menu, const WindowParts& parts) {
  new NameKeys(parts.context, parts.canvas);
  QMenu* names = menu->addMenu(tr("Label as"));
  parts.picture_menu.addMenu(names);
  QAction* edit = parts.actions.add(menu, tr("Keys for names…"), tr("Ctrl+Shift+B"),
                                    [parts] { make_name_keys_dialog(parts.context, &parts.window)->open(); });
  QObject::connect(names, &QMenu::aboutToShow, names, [&context = parts.context, names, edit] {
    names->clear();
    for (const auto& [key, name] : context.preferences.get().name_keys) {
      Actions::add_anytime(names, menu_text(name) + '\t' + menu_text(key), {},
                           [&context, name = name] { context.labelling.name_selection(name); });
    }
    names->addSeparator();
    names->addAction(edit);
  });
}

void add_undoing(QMenu* menu, Context& context) {
  QAction* undo = Actions::add_anytime(menu, tr("Undo"), tr("Ctrl+Z"), [&context] { context.labelling.undo(); });
  QAction* redo = Actions::add_anytime(menu, tr("Redo"), {}, [&context] { context.labelling.redo(); });
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});

  const auto follow_history = [&context, undo, redo] {
    const OpenDocument* open = context.labels.document();
    undo->setEnabled(open != nullptr && open->document().can_undo());
    redo->setEnabled(open != nullptr && open->document().can_redo());
  };
  QObject::connect(&context.labels, &LabelStore::changed, undo, follow_history);
  follow_history();
}

void add_tables(QMenu* menu, const WindowParts& parts) {
  parts.actions.add(menu, tr("Import labels…"), tr("Ctrl+I"), [parts] {
    ask_open_path(&parts.window, tr("Import labels"),
                  tr("Labels (*.txt *.csv *.tsv *.lab *.TextGrid *.eaf *.json);;All files (*)"),
                  [parts](const fs::path& path, int) {
                    if (parts.context.state().has_input()) parts.saver.import_labels(path);
                  });
  });
  QObject::connect(&parts.saver, &Saver::needs_columns, menu,
                   [parts](const fs::path& path, const UnknownColumns& table) {
                     make_columns_dialog(table, &parts.window, [parts, path](const std::vector<std::string>& names) {
                       if (parts.context.state().has_input()) parts.saver.import_labels(path, {.column_names = names});
                     })->open();
                   });

  QObject::connect(
      &parts.saver, &Saver::needs_consent, menu, [parts](const fs::path& path, const LabelReading& reading) {
        const auto import = [parts, path, reading] {
          if (parts.context.state().has_input()) parts.saver.import_labels(path, reading);
        };
        ask_question(
            &parts.window, tr("These labels are for another file"),
            tr("The table was made for '%1'.").arg(display_text(reading.recording_name)),
            {{.text = tr("It is this recording"), .tip = tr("Import the labels all the same"), .act = import}});
      });

  Context& context = parts.context;
  QAction* markers = Actions::add_anytime(menu, tr("Import the recording's markers"), {}, [&context] {
    const FileInfo& info = context.state().side().input->info;
    context.labelling.import(
        std::make_shared<const LabelList>(LabelList::of(marker_labels(info.markers, info.time_base))));
  });
  markers->setEnabled(false);
  context.workspace.on_change(Aspect::input | Aspect::arrangement, markers, [&context, markers] {
    markers->setEnabled(context.state().has_input() && !context.state().side().input->info.markers.empty());
  });
  parts.actions.add(menu, tr("Export labels…"), tr("Ctrl+Shift+I"), [parts] {
    ask_label_table_path(parts.window, parts.saver.suggested_name("-labels"),
                         [parts](const fs::path& path, LabelFormat format) {
                           parts.saver.export_labels(parts.context.labels.labels(), path, format);
                         });
  });
}

void add_rejected_switch(QMenu* menu, Context& context) {
  QAction* rejected = Actions::add_anytime(menu, tr("Include rejected hits"), {}, [&labels = context.labels] {
    labels.show_rejected(!labels.shows_rejected());
  });
  rejected->setCheckable(true);
  QObject::connect(menu, &QMenu::aboutToShow, rejected,
                   [&labels = context.labels, rejected] { rejected->setChecked(labels.shows_rejected()); });
}

}  // namespace

void add_label_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Labels"));
  add_editing(menu, parts);
  add_name_keys(menu, parts);
  menu->addSeparator();
  add_undoing(menu, parts.context);
  menu->addSeparator();
  add_tables(menu, parts);
  add_rejected_switch(menu, parts.context);
}

}  // namespace hopscope
