#include "ui/features/figures/figure_feature.hpp"

#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

void ask_export_figure(const FigureParts& parts) {
  make_export_dialog(parts.saver.panels_on_show(), parts.models, &parts.window, [parts](const FigureCommand& command) {
    ask_save_path(
        &parts.window, tr("Export a figure"), parts.saver.suggested_name(""),
        {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
        [parts, command](const std::filesystem::path& path, int) { parts.saver.export_figure(command, path); });
  })->open();
}

void add_panel_to_figure(const FigureParts& parts) {
  FigureDraft& draft = parts.models.draft;
  const FigureDraft::Figure figure = draft.with(parts.saver.panels_on_show());
  draft.collect(figure);
  const auto last = static_cast<int>(figure.command.panels.size()) - 1;
  parts.models.messages.remark(
      tr("The figure has panels up to %1. Export shows it, with the view that you then have.").arg(QChar('A' + last)));
}

void ask_save_screenshot(const FigureParts& parts) {
  const QImage image = parts.canvas.screenshot(parts.window);
  ask_save_path(&parts.window, tr("Save a screenshot"), parts.saver.suggested_name("-window"), {{"PNG", "png"}},
                [parts, image](const std::filesystem::path& path, int) { parts.saver.save_screenshot(image, path); });
}

}  // namespace

void add_figure_feature(const FigureParts& parts) {
  // These come first among the exports.
  QMenu* menu = &parts.menus.exports;
  const QList<QAction*> others = menu->actions();
  QAction* figure = parts.actions.add(menu, tr("Figure…"), tr("Ctrl+E"), [parts] { ask_export_figure(parts); });
  QAction* panel = parts.actions.add(menu, tr("Add this view to the figure"), tr("Ctrl+Alt+E"),
                                     [parts] { add_panel_to_figure(parts); });
  QAction* copy =
      parts.actions.add(menu, tr("Copy the picture"), tr("Ctrl+C"), [parts] { parts.saver.copy_picture(); });
  parts.actions.add(menu, tr("Copy as command"), tr("Ctrl+Shift+C"), [parts] { parts.saver.copy_command(); });
  Actions::add_anytime(menu, tr("Screenshot…"), tr("Ctrl+Shift+E"), [parts] { ask_save_screenshot(parts); });
  menu->addSeparator();
  menu->addActions(others);

  parts.tools.add_button(ToolBar::Group::tools, figure, "export", tr("Export"),
                         tr("Export a figure as PNG, SVG or PDF"));
  parts.picture_menu.addSeparator();
  parts.picture_menu.addActions({panel, copy});
}

}  // namespace hopscope
