#include "ui/features/calibration/calibration_feature.hpp"

#include "engine/settings/calibration_words.hpp"
#include "engine/timeline/note_reader.hpp"

namespace hopscope {
namespace {

void keep_calibration(const CalibrationParts& parts, const Input& input, const CalibrationChoice& choice) {
  parts.models.workspace.change(set_calibration, input.recording, choice.calibration);
  if (choice.calibration && !choice.name.empty()) {
    parts.models.preferences.update([name = choice.name, words = choice.calibration->words](Preferences& stored) {
      stored.calibrations[name] = words;
    });
  }

  const InputSpec& spec = input.spec;
  SettingWords own = to_words(choice.is_for_folder ? nullptr : choice.calibration);
  // Otherwise the folder's would come back.
  if (!choice.is_for_folder && !choice.calibration && spec.calibration) own["calibration"] = "none";
  if (spec.is_file()) parts.models.notes.save(input, spec.path, own);
  if (!choice.is_for_folder) return;

  SettingWords of_folder = to_words(choice.calibration);
  if (!choice.calibration && spec.calibration) of_folder["calibration"] = "none";
  parts.models.notes.save(input, folder_of(spec), of_folder, [parts, spec, recording = input.recording](bool is_saved) {
    // A timeline's files may have calibrations of their own, which come first.
    if (!is_saved || !spec.timeline || parts.models.state().side().recording() != recording) return;
    InputSpec noted = spec;
    noted.takes_noted_calibration = true;
    parts.opener.open_alike(noted);
  });
}

}  // namespace

void add_calibration_feature(const CalibrationParts& parts) {
  QMenu* menu = &parts.menus.analyse;
  QAction* const action = parts.actions.add(menu, tr("Calibration…"), tr("Shift+C"), [parts] {
    const auto keep = [parts, input = parts.models.state().side().input](const CalibrationChoice& choice) {
      keep_calibration(parts, *input, choice);
    };
    make_calibration_dialog(parts.models, &parts.window, keep)->open();
  });
  parts.actions.show_while(action, &ViewState::shows_no_iq);
}

}  // namespace hopscope
