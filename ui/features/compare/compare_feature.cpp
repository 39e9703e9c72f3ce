#include "ui/features/compare/compare_feature.hpp"

#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// Ending a comparison drops a side, as does starting a sweep during one. So these go past the guard.
void add_compare_feature(const CompareParts& parts) {
  parts.bars.addWidget(make_compare_bar(parts));
  parts.menus.analyse.addSeparator();
  QAction* compare = parts.actions.add(&parts.menus.analyse, tr("Compare A and B"), Qt::Key_C,
                                       [parts] { parts.guard.change(toggle_comparison); });
  parts.tools.add_button(ToolBar::Group::tools, compare, "compare", tr("Compare"),
                         tr("Pin these settings as A and try others as B, or stop"));

  QMenu* menu = parts.menus.unlisted.addMenu(tr("Comparing"));
  parts.actions.add(menu, tr("Flip between A and B"), Qt::Key_X, [&models = parts.models] {
    if (models.state().comparison == Comparison::off) {
      models.messages.remark(tr("There is nothing to flip to yet. Press C to pin these settings as A."));
    }
    models.workspace.change(flip_sides);
  });
  parts.actions.add(menu, tr("Difference of B and A, or both"), Qt::Key_D, [&models = parts.models] {
    const Comparison now = models.state().comparison;
    if (now == Comparison::off)
      models.messages.remark(tr("There is nothing to subtract yet. Press C to pin these settings as A."));
    models.workspace.change(show_sides, now == Comparison::difference ? Comparison::beside : Comparison::difference);
  });
  parts.actions.add(menu, tr("Align A to B, or undo that"), {}, [&models = parts.models] { toggle_alignment(models); });
  const auto add_while_comparing = [&](const QString& text, Qt::Key key, void (*edit)(ViewState&)) {
    Workspace& workspace = parts.models.workspace;
    QAction* action = Actions::add_anytime(menu, text, key, [&workspace, edit] { workspace.change(edit); });
    action->setEnabled(false);
    workspace.on_change(Aspect::arrangement, action,
                        [&workspace, action] { action->setEnabled(workspace.state().comparison != Comparison::off); });
  };
  add_while_comparing(tr("Link or unlink the axes"), Qt::Key_R,
                      [](ViewState& state) { set_own_ranges(state, !state.other_ranges); });
  add_while_comparing(tr("Edit the other side"), Qt::Key_G,
                      [](ViewState& state) { activate_side(state, 1 - state.active); });
  parts.actions.add(&parts.menus.analyse, tr("Grid of settings…"), Qt::Key_S, [parts] {
    make_sweep_dialog(parts.models.workspace, &parts.window, [parts](const std::vector<SweepAxis>& axes) {
      parts.guard.change([axes](ViewState& state) { set_sweep(state, axes); });
    })->open();
  });
}

}  // namespace hopscope
