#include "ui/window/menus.hpp"

#include <QMenuBar>
#include <QTreeWidget>

#include "ui/panels/widgets.hpp"

namespace hopscope {

QString Menus::menu_text(const std::string& text) { return display_text(text).replace('&', "&&"); }

QInputDialog* Menus::input_dialog(QWidget* parent, const QString& title, const QString& label) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(label);
  return dialog;
}

Menus::Menus(MainWindow& window) : QObject(&window), window_(window), workspace_(window.workspace_) {
  QMenuBar* bar = window.menuBar();
  add_file_menu(bar->addMenu(tr("&File")));
  add_view_menu(bar->addMenu(tr("&View")));
  add_analysis_menu(bar->addMenu(tr("&Analysis")));
  add_listen_menu(bar->addMenu(tr("&Sound")));
  add_label_menu(bar->addMenu(tr("&Labels")));
  add_panel_menu(bar->addMenu(tr("&Panels")));
  QMenu* help = bar->addMenu(tr("&Help"));
  add(
      help, tr("Keys and gestures"), Qt::Key_F1, [this] { show_keys(); }, Needs::nothing);
  add(
      help, tr("About Hopscope"), {},
      [this] {
        QDialog* dialog = make_dialog(tr("About Hopscope"), &window_);
        dialog->layout()->addWidget(
            plain_label(tr("Hopscope %1, on Qt %2.\nThe source is under the MIT licence. Qt Charts and FFTW\n"
                           "put this program as a whole under the GNU GPL, version 3.")
                            .arg(HOPSCOPE_VERSION, qVersion())));
        dialog->show();
      },
      Needs::nothing);
  const auto follow_input = [this] {
    for (QAction* action : needing_input_) action->setEnabled(workspace_.has_input());
    window_.transport_->setEnabled(workspace_.has_input());
  };
  connect(&workspace_, &Workspace::input_replaced, this, follow_input);
  follow_input();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& key, const std::function<void()>& act,
                    Needs needs) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  connect(action, &QAction::triggered, this, act);
  if (needs == Needs::input) needing_input_.push_back(action);
  return action;
}

QAction* Menus::add_switch(QMenu* menu, const QString& text, const QKeySequence& key,
                           const std::function<void(bool)>& act, const char* stored_as) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  action->setCheckable(true);
  connect(action, &QAction::triggered, this, act);
  if (stored_as != nullptr) stored_[stored_as] = action;
  return action;
}

QAction* Menus::add_appearance_switch(QMenu* menu, const QString& text, const QKeySequence& key,
                                      bool Appearance::*flag) {
  QAction* action = add_switch(menu, text, key, [this, flag](bool on) {
    workspace_.edit_appearance([&](Appearance& look) { look.*flag = on; });
  });
  connect(&workspace_, &Workspace::changed, action,
          [this, action, flag] { action->setChecked(workspace_.appearance().*flag); });
  return action;
}

std::map<std::string, std::string> Menus::state() const {
  std::map<std::string, std::string> state;
  for (const auto& [name, action] : stored_) state[name] = action->isChecked() ? "true" : "false";
  return state;
}

void Menus::restore(const std::map<std::string, std::string>& state) {
  for (const auto& [name, action] : stored_) {
    if (state.contains(name) && (state.at(name) == "true") != action->isChecked()) action->trigger();
  }
}

void Menus::add_file_menu(QMenu* menu) {
  Saver& saver = *window_.saver_;
  add(
      menu, tr("Open…"), QKeySequence::Open, [this] { window_.ask_open(); }, Needs::nothing);
  QMenu* recent = menu->addMenu(tr("Open recent"));
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const auto& path : window_.preferences_.recent_files)
      add(
          recent, menu_text(path), {}, [this, path] { window_.open({path}); }, Needs::nothing);
    recent->setEnabled(!recent->isEmpty());
  });
  add(
      menu, tr("Open headerless samples…"), tr("Ctrl+Shift+O"),
      [this] {
        ask_open_path(&window_, tr("Open headerless samples"), tr("All files (*)"),
                      [this](const std::filesystem::path& path, int) { window_.ask_raw_format(path); });
      },
      Needs::nothing);
  add(
      menu, tr("Generate a signal…"), tr("Ctrl+G"), [this] { window_.show_generator(); }, Needs::nothing);
  add(
      menu, tr("Show the demo"), tr("Ctrl+D"),
      [this] {
        window_.open({{}, {}, SynthSpec::demo()});
      },
      Needs::nothing);
  add(menu, tr("Open again"), Qt::Key_F5, [this] {
    if (workspace_.side().input->spec.is_file()) window_.open(InputSpec(workspace_.side().input->spec));
  });
  add(menu, tr("Close"), tr("Ctrl+W"), [this] {
    window_.loader_.cancel();
    workspace_.close();
  });
  menu->addSeparator();
  add(menu, tr("Export a figure…"), tr("Ctrl+E"), [&] { saver.ask_export_figure(); });
  add(menu, tr("Copy the picture"), tr("Ctrl+C"), [&] { saver.copy_picture(); });
  add(menu, tr("Copy as command"), tr("Ctrl+Shift+C"), [&] { saver.copy_command(); });
  add(
      menu, tr("Save a screenshot…"), tr("Ctrl+Shift+E"), [&] { saver.ask_save_screenshot(); }, Needs::nothing);
  menu->addSeparator();
  add(
      menu, tr("Quit"), tr("Ctrl+Q"), [this] { window_.close(); }, Needs::nothing);
}

void Menus::add_label_menu(QMenu* menu) {
  LabelStore& labels = window_.labels_;
  add(menu, tr("Label the selection or cursor"), tr("Ctrl+B"), [this, &labels] {
    if (labels.add_from_selection()) window_.rename_label();
  });
  add(menu, tr("Rename the label"), Qt::Key_F2, [this] { window_.rename_label(); });
  add(menu, tr("Delete the label"), Qt::Key_Delete, [&] { labels.remove_current(); });
  add(menu, tr("Next label"), Qt::Key_N, [&] { labels.step(1); });
  add(menu, tr("Previous label"), tr("Shift+N"), [&] { labels.step(-1); });
  add(menu, tr("Undo"), tr("Ctrl+Z"), [&] { labels.undo(); });
  add(menu, tr("Redo"), {}, [&] { labels.redo(); })->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  menu->addSeparator();
  add(menu, tr("Import labels…"), tr("Ctrl+I"), [this] { window_.saver_->ask_import_labels(); });
  add(menu, tr("Export labels…"), tr("Ctrl+Shift+I"), [this] { window_.saver_->ask_export_labels(); });
}

void Menus::add_panel_menu(QMenu* menu) {
  int number = 0;
  for (QDockWidget* dock : window_.docks_) {
    QAction* action = dock->toggleViewAction();
    action->setShortcut(QString("Ctrl+%1").arg(++number));
    connect(action, &QAction::triggered, dock, &QWidget::raise);
    menu->addAction(action);
  }
}

void Menus::show_keys() {
  QDialog* dialog = make_dialog(tr("Keys and gestures"), &window_);
  auto* tree = described(new QTreeWidget, tr("Keys and gestures"), tr("Every action and its key"));
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  auto* mouse = new QTreeWidgetItem(tree, {tr("Mouse")});
  for (const QStringList& row : {QStringList{tr("Zoom time"), tr("Wheel, pinch")},
                                 {tr("Zoom frequency"), tr("Alt+wheel, wheel over the axis")},
                                 {tr("Pan"), tr("Shift+wheel, middle drag")},
                                 {tr("Select a box"), tr("Drag")},
                                 {tr("Zoom to a box"), tr("Shift+drag")},
                                 {tr("Set the cursor, choose a label"), tr("Click")},
                                 {tr("Contrast"), tr("Drag the colour bar's ends")}}) {
    new QTreeWidgetItem(mouse, row);
  }
  const std::function<void(QMenu*, QTreeWidgetItem*)> list = [&](QMenu* menu, QTreeWidgetItem* group) {
    for (QAction* action : menu->actions()) {
      if (action->menu() != nullptr) list(action->menu(), group);
      if (!action->shortcut().isEmpty())
        new QTreeWidgetItem(group, {action->text(), action->shortcut().toString(QKeySequence::NativeText)});
    }
  };
  for (QAction* title : window_.menuBar()->actions())
    list(title->menu(), new QTreeWidgetItem(tree, {title->text().remove('&')}));
  tree->expandAll();
  tree->resizeColumnToContents(0);
  dialog->layout()->addWidget(tree);
  tree->setMinimumSize(500, 560);
  dialog->show();
}

}  // namespace hopscope
