#include "engine/inverse/dual_window.hpp"
#include "ui/features/sound/sound_feature.hpp"
#include "ui/model/excerpt.hpp"
#include "ui/model/hearing.hpp"
#include "ui/widgets/save_dialogs.hpp"

namespace hopscope {
namespace {

struct HearingChoice {
  Hearing hearing;
  QString text;
  QString key;
  QString sign;  ///< In the toolbar, while it holds.
};

/// Choosing it again, or clicking its sign, goes back to the recording itself.
void add_choice(const SoundParts& parts, const HearingChoice& choice) {
  Workspace& workspace = parts.models.workspace;
  QAction* const action =
      parts.actions.add(&parts.menus.play, choice.text, choice.key, [&workspace, own = choice.hearing] {
        workspace.change([own](ViewState& state) { state.hearing = state.hearing == own ? Hearing::plain : own; });
      });
  action->setCheckable(true);
  parts.actions.show_while(action, &ViewState::shows_no_iq);
  QToolButton* const sign = parts.tools.add_button(ToolBar::Group::playing, action, nullptr, choice.sign,
                                                   tr("This is what plays. Click to hear the recording itself"));
  sign->hide();
  workspace.on_change(Aspect::appearance, action, [&workspace, action, sign, own = choice.hearing] {
    action->setChecked(workspace.state().hearing == own);
    sign->setVisible(action->isChecked());
  });
}

void add_saving_as_heard(const SoundParts& parts) {
  const auto save = [parts](const std::filesystem::path& path) {
    const ViewState& state = parts.models.state();
    if (!state.has_input()) return;
    if (state.frequencies().is_complex) return parts.saver.write_clip(excerpt_of(state, 0), state.demodulation, path);
    parts.saver.write_excerpt(heard_for_saving(state, *parts.models.labels.labels()), path, {});
  };
  QAction* const action = parts.actions.add(&parts.menus.exports, tr("Sound as you hear it…"), {}, [parts, save] {
    ask_sound_path(parts.window, parts.saver.suggested_name("-changed"), save);
  });
  parts.actions.show_while(action, is_heard_changed);
}

/// For as long as such frames would be heard.
void warn_of_missed_samples(const SoundParts& parts) {
  struct Warning : QObject {
    Warning(QObject* parent, Activities& activities) : QObject(parent), task(activities, {}, Priority::ordinary) {}
    Task task;
    QString shown;
  };
  SoundModels& models = parts.models;
  auto* const warning = new Warning(&parts.window, models.activities);
  const auto show = [warning, &models](const std::optional<std::string>& phrase) {
    const QString sentence =
        phrase ? tr("%1. You hear silence there.").arg(QString::fromStdString(*phrase)) : QString();
    if (sentence == warning->shown) return;
    models.messages.retract(std::exchange(warning->shown, sentence));
    if (phrase) models.messages.warn(sentence);
  };
  models.workspace.on_change(Aspect::appearance | Aspect::analysis | Aspect::arrangement, warning, [=, &models] {
    if (models.state().hearing == Hearing::plain) {
      warning->task.cancel();
      return show(std::nullopt);
    }
    warning->task.run([analysis = models.state().side().analysis.plain()](
                          const JobControl&) { return DualWindow::of(analysis).missed_phrase(analysis); },
                      show);
  });
}

}  // namespace

void add_hearing(const SoundParts& parts) {
  add_choice(parts, {Hearing::without_box, tr("Hear all but the box"), tr("Shift+X"), tr("Without the box")});
  add_choice(parts, {Hearing::without_labels, tr("Hear all but the labels"), {}, tr("Without the labels")});
  add_choice(parts, {Hearing::transformed, tr("Hear the frames added up again"), {}, tr("From the frames")});
  add_saving_as_heard(parts);
  warn_of_missed_samples(parts);
}

}  // namespace hopscope
