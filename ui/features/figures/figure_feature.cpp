#include "ui/features/figures/figure_feature.hpp"

#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

void ask_export_figure(const FigureParts& parts) {
  make_export_dialog(parts.saver.plan(), parts.models, &parts.window, [parts](const ExportPlan& plan) {
    ask_save_path(&parts.window, tr("Export a figure"), parts.saver.suggested_name(""),
                  {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
                  [parts, plan](const std::filesystem::path& path, int) { parts.saver.export_figure(plan, path); });
  })->open();
}

void ask_save_screenshot(const FigureParts& parts) {
  const QImage image = parts.canvas.screenshot(parts.window);
  ask_save_path(&parts.window, tr("Save a screenshot"), parts.saver.suggested_name("-window"), {{"PNG", "png"}},
                [parts, image](const std::filesystem::path& path, int) { parts.saver.save_screenshot(image, path); });
}

}  // namespace

void add_figure_feature(const FigureParts& parts) {
  QMenu* menu = &parts.menus.file;
  menu->addSeparator();
  QAction* figure =
      parts.actions.add(menu, tr("Export a figure…"), tr("Ctrl+E"), [parts] { ask_export_figure(parts); });
  QAction* copy =
      parts.actions.add(menu, tr("Copy the picture"), tr("Ctrl+C"), [parts] { parts.saver.copy_picture(); });
  parts.tools.add_button(figure, "export", tr("Export"), tr("Export a figure as PNG, SVG or PDF"));
  parts.tools.addSeparator();
  parts.picture_menu.addActions({figure, copy});
  parts.picture_menu.addSeparator();
  parts.actions.add(menu, tr("Copy as command"), tr("Ctrl+Shift+C"), [parts] { parts.saver.copy_command(); });
  Actions::add_anytime(menu, tr("Save a screenshot…"), tr("Ctrl+Shift+E"), [parts] { ask_save_screenshot(parts); });
}

}  // namespace hopscope
