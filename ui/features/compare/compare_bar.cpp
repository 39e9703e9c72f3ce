#include <QCheckBox>

#include "ui/features/compare/compare_feature.hpp"
#include "ui/widgets/theme.hpp"

namespace hopscope {

QWidget* make_compare_bar(const CompareParts& parts) {
  Workspace& workspace = parts.models.workspace;
  const auto side_tab = [&workspace](const QString& text, int index) {
    return tab_button(text, tr("The controls, and the next file that is opened, are for this side (G)"),
                      [&workspace, index] { workspace.change(activate_side, index); });
  };
  const auto way_tab = [&workspace](const QString& text, const QString& tip, Comparison way) {
    return tab_button(text, tip, [&workspace, way] {
      const bool flips = way == Comparison::flipped && workspace.state().comparison == way;
      flips ? workspace.change(flip_sides) : workspace.change(show_sides, way);
    });
  };
  const std::array sides{side_tab(tr("Edit A"), 0), side_tab(tr("Edit B"), 1)};
  const std::array ways{way_tab(tr("Side by side"), tr("Show both"), Comparison::beside),
                        way_tab(tr("Flip"), tr("Show one at a time, and then the other (X)"), Comparison::flipped),
                        way_tab(tr("Difference"), tr("Show B less A (D)"), Comparison::difference)};

  auto* const linked = described(new QCheckBox(tr("Link axes")), tr("Link axes"),
                                 tr("Both sides show the same times, frequencies and levels (R)"));
  linked->setFocusPolicy(Qt::TabFocus);
  QObject::connect(linked, &QCheckBox::clicked, linked,
                   [&workspace](bool on) { workspace.change(set_own_ranges, !on); });
  QToolButton* const end = icon_button("close", tr("End the comparison"), tr("Keep the side that is being edited (C)"),
                                       [parts] { parts.guard.change(end_comparison); });

  QWidget* const bar = control_row({sides[0], sides[1], dividing_line(Qt::Vertical), ways[0], ways[1], ways[2],
                                    dividing_line(Qt::Vertical), linked, nullptr, end});
  bar->hide();
  const auto show = [=, &workspace] {
    const ViewState& state = workspace.state();
    bar->setVisible(state.comparison != Comparison::off);
    for (int index = 0; index < std::ssize(sides); ++index) {
      sides.at(index)->setChecked(index == state.active);
      QPalette own;
      own.setColor(QPalette::Link, QGuiApplication::palette().color(side_role(index)));
      sides.at(index)->setPalette(own);
    }
    for (int index = 0; index < std::ssize(ways); ++index)
      ways.at(index)->setChecked(static_cast<Comparison>(index + 1) == state.comparison);
    linked->setChecked(!state.other_ranges);
  };
  workspace.on_change(Aspect::arrangement, bar, show);
  QObject::connect(&parts.models.pictures, &PictureModel::restyled, bar, show, Qt::QueuedConnection);
  return bar;
}

}  // namespace hopscope
