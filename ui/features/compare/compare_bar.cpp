#include <QCheckBox>
#include <QGuiApplication>

#include "engine/api/transform.hpp"
#include "ui/features/compare/compare_feature.hpp"
#include "ui/widgets/shortening_label.hpp"
#include "ui/widgets/theme.hpp"

namespace hopscope {

namespace {

/// Shows the difference that is left. Two sides of one signal become its first two channels.
void use_alignment(ViewState& state, const AlignedSide& aligned) {
  if (state.comparison == Comparison::off || state.pair() != aligned.pair) return;
  if (aligned.pair.a.recording == aligned.pair.b.recording) {
    state.sides[0].channel = aligned.pair.a.channel;
    state.sides[1].channel = aligned.pair.b.channel;
    for (Side& side : state.sides) side.is_channel_automatic = false;
  }
  state.aligned = aligned;
  show_sides(state, Comparison::difference);
}

void align_sides(CompareModels& models) {
  const auto work = [pair = models.state().pair().value(), of_a = models.state().sides[0].input,
                     &engine = models.engine](const JobControl& job) -> std::optional<AlignedSide> {
    const auto alignment = api::align(SignalPair::of(pair.a, pair.b), {0, pair.a.length}, job.on(engine));
    if (!alignment) return std::nullopt;
    return AlignedSide{pair, *alignment, std::make_shared<const Input>(api::aligned_input(*of_a, *alignment, pair.b))};
  };
  models.aligning.run(work, [&models](const std::optional<AlignedSide>& aligned) {
    if (!aligned) return models.messages.warn(QString(nothing_in_common));
    models.workspace.change(use_alignment, *aligned);
  });
}

}  // namespace

void toggle_alignment(CompareModels& models) {
  const ViewState& state = models.state();
  if (state.comparison == Comparison::off || !state.pair())
    return models.messages.remark(tr("There is nothing to align yet. Press C, and open a second file."));
  if (!state.aligned) return align_sides(models);
  models.workspace.change([](ViewState& next) { next.aligned.reset(); });
}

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
  QToolButton* const align = tab_button(
      tr("Align"), tr("Match A's delay, gain and polarity to B's, and then show and play what still differs"),
      [&models = parts.models] { toggle_alignment(models); });
  auto* const found = new ShorteningLabel;
  QToolButton* const end = icon_button("close", tr("End the comparison"), tr("Keep the side that is being edited (C)"),
                                       [parts] { parts.guard.change(end_comparison); });

  QWidget* const bar = control_row({sides[0], sides[1], dividing_line(Qt::Vertical), ways[0], ways[1], ways[2],
                                    dividing_line(Qt::Vertical), linked, align, found, end});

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
    align->setVisible(state.pair().has_value());
    align->setChecked(state.aligned.has_value());
    const QString words =
        state.aligned ? QString::fromStdString(state.aligned->alignment.sentence(state.rate_hz())) : QString();
    found->set_texts(words, words.section(". ", 0, 0));
  };
  workspace.on_change(Aspect::arrangement | Aspect::recording | Aspect::analysis, bar, [show, bar, &workspace] {
    if (workspace.state().comparison != Comparison::off || !bar->isHidden()) show();
  });
  QObject::connect(align, &QToolButton::clicked, bar, show);
  QObject::connect(&parts.models.pictures, &PictureModel::restyled, bar, show, Qt::QueuedConnection);
  return bar;
}

}  // namespace hopscope
