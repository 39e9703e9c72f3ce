#include "ui/features/help/help_feature.hpp"

#include <QMenuBar>
#include <QTreeWidget>

#include "ui/features/help/commands.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

void list_keys(const QMenu& menu, QTreeWidgetItem* group) {
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) list_keys(*action->menu(), group);
    if (action->shortcut().isEmpty()) continue;
    new QTreeWidgetItem(group, {action->text(), action->shortcut().toString(QKeySequence::NativeText)});
  }
}

void show_keys(const WindowParts& parts) {
  auto* tree = described(new QTreeWidget, tr("Keys and gestures"), tr("Every action and its key"));
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  tree->setMinimumSize(500, 560);

  auto* mouse = new QTreeWidgetItem(tree, {tr("Mouse")});
  for (const QStringList& row : {QStringList{tr("Zoom time"), tr("Wheel, pinch")},
                                 {tr("Zoom frequency"), tr("Alt+wheel, wheel over the axis")},
                                 {tr("Pan"), tr("Shift+wheel, middle drag")},
                                 {tr("Select a box"), tr("Drag")},
                                 {tr("Zoom to a box"), tr("Shift+drag")},
                                 {tr("Set the cursor, choose a label"), tr("Click")},
                                 {tr("Resize or move the chosen label"), tr("Drag a handle, or the bar")},
                                 {tr("Select an interval; move a boundary"), tr("Click a tier; drag")},
                                 {tr("Contrast"), tr("Drag the colour bar's ends")}}) {
    new QTreeWidgetItem(mouse, row);
  }
  for (const QAction* title : parts.tools.menus().actions() + parts.menus.unlisted.actions()) {
    list_keys(*title->menu(), new QTreeWidgetItem(tree, {title->text().remove('&')}));
  }
  tree->expandAll();
  tree->resizeColumnToContents(0);

  QDialog* dialog = make_dialog(tr("Keys and gestures"), &parts.window);
  dialog->layout()->addWidget(tree);
  dialog->show();
}

void show_about(QWidget& window) {
  QDialog* dialog = make_dialog(tr("About Hopscope"), &window);
  dialog->layout()->addWidget(
      plain_label(tr("Hopscope %1, on Qt %2.\nThe source is under the MIT licence. Qt Charts and FFTW\n"
                     "put this program as a whole under the GNU GPL, version 3.")
                      .arg(HOPSCOPE_VERSION, qVersion())));
  dialog->show();
}

}  // namespace

void add_help_feature(const WindowParts& parts) {
  QMainWindow& window = parts.window;
  QMenu* menu = &parts.menus.help;
  QAction* search = Actions::add_anytime(menu, tr("Search the commands…"), {}, [parts] { show_command_search(parts); });
  search->setShortcuts({tr("Ctrl+Shift+P"), Qt::Key_Slash});
  parts.tools.add_button(ToolBar::Group::search, search, "commands", tr("Commands"),
                         tr("Find any action or setting by typing"));
  Actions::add_anytime(menu, tr("Show the demo"), tr("Ctrl+D"), [&opener = parts.opener] { opener.open_demo(); });
  Actions::add_anytime(menu, tr("Keys and gestures"), Qt::Key_F1, [parts] { show_keys(parts); });
  Actions::add_anytime(menu, tr("About Hopscope"), {}, [&window] { show_about(window); });
}

}  // namespace hopscope
