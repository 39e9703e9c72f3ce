#include "ui/features/first_look/first_look_feature.hpp"

#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

bool has_closed_wide_gaps(const ViewState& state) {
  const auto& input = state.side().input;
  return input && input->spec.timeline && input->spec.timeline->closes_wide_gaps;
}

QStringList choices_in_words(const FirstLookModels& models) {
  const FirstLook look = models.look.in_force();
  QStringList choices;
  if (has_closed_wide_gaps(models.state())) choices << tr("the files side by side, without the long gaps between them");
  if (look.top_hz)
    choices << tr("up to %1, where the sound is").arg(QString::fromStdString(format_bandwidth(*look.top_hz)));
  if (look.channel) {
    choices << (look.is_other_channel_silent ? tr("channel %1, as the other is silent")
                                             : tr("channel %1, as both look alike"))
                   .arg(look.channel->number());
  }
  return choices;
}

void undo_choices(const FirstLookParts& parts) {
  parts.models.look.undo();
  if (!has_closed_wide_gaps(parts.models.state())) return;
  InputSpec spec = parts.models.state().side().input->spec;
  spec.timeline->closes_gaps = false;
  parts.opener.open_alike(spec);
}

/// The card that says what was chosen. It goes once the user has moved on, or has closed it.
void add_notice(const FirstLookParts& parts, QAction* undo) {
  FirstLookModels& models = parts.models;
  const auto is_wanted = std::make_shared<bool>(true);
  const auto dismiss = [is_wanted, &canvas = parts.canvas] {
    if (std::exchange(*is_wanted, false)) canvas.repaint_unless_picture_is_due();
  };
  auto* const close = new QAction(undo);
  QObject::connect(close, &QAction::triggered, close, dismiss);
  QObject::connect(&models.workspace, &Workspace::changed, close, [&models, is_wanted, dismiss](Aspects aspects) {
    const ViewState& state = models.state();
    if (aspects.testFlag(Aspect::recording)) {
      *is_wanted = true;
    } else if (aspects.testAnyFlags(Aspect::selection | Aspect::cursor | Aspect::arrangement) ||
               (aspects == Aspects(Aspect::view) && state.side().expected_s == 0)) {
      dismiss();
    }
  });

  parts.canvas.add_card([&models, is_wanted, undo, close](const RowView& view) -> std::optional<Card> {
    const bool is_first_picture = view.row.pane == 0 && view.row.channel == view.pane.rows.front().channel;
    const QStringList choices = *is_wanted && is_first_picture ? choices_in_words(models) : QStringList();
    if (choices.isEmpty()) return std::nullopt;
    return Card{{{tr("Showing"), Card::Part::Tone::faint},
                 {choices.join("; ")},
                 {.text = tr("Show all (U)"), .action = undo},
                 {.text = "×", .action = close}}};
  });
}

}  // namespace

void add_first_look_feature(const FirstLookParts& parts) {
  QMenu* const menu = parts.menus.unlisted.addMenu(tr("The first picture"));
  QAction* const undo = parts.actions.add(menu, tr("Undo the chosen band, channel and gaps"), Qt::Key_U,
                                          [parts] { undo_choices(parts); });
  parts.actions
      .add_stored_switch("first_look", menu, tr("Choose the band and the channel when opening"), {},
                         [&look = parts.models.look](bool on) { look.set_enabled(on); })
      ->setChecked(true);
  add_notice(parts, undo);
}

}  // namespace hopscope
