#include <QMenuBar>

#include "engine/api/levels.hpp"
#include "engine/api/measuring.hpp"
#include "engine/settings/calibration_words.hpp"
#include "engine/settings/notes.hpp"
#include "ui/panels/levels_panel.hpp"
#include "ui/window/features.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

void keep_calibration(const WindowParts& parts, const Input& input, const CalibrationChoice& choice) {
  parts.context.workspace.change(set_calibration, input.recording, choice.calibration);
  if (choice.calibration && !choice.name.empty()) {
    parts.context.preferences.update([name = choice.name, words = choice.calibration->words](Preferences& stored) {
      stored.calibrations[name] = words;
    });
  }

  const InputSpec& spec = input.spec;
  SettingWords own = to_words(choice.is_for_folder ? nullptr : choice.calibration);
  // Otherwise the folder's would come back.
  if (!choice.is_for_folder && !choice.calibration && spec.calibration) own["calibration"] = "none";
  if (spec.is_file()) parts.context.notes.save(input, spec.path, own);
  if (!choice.is_for_folder) return;

  SettingWords of_folder = to_words(choice.calibration);
  if (!choice.calibration && spec.calibration) of_folder["calibration"] = "none";
  parts.context.notes.save(input, folder_of(spec), of_folder,
                           [parts, spec, recording = input.recording](bool is_saved) {
                             // A timeline's files may have calibrations of their own, which come first.
                             if (!is_saved || !spec.timeline || parts.context.state().side().recording() != recording)
                               return;
                             InputSpec noted = spec;
                             noted.takes_noted_calibration = true;
                             parts.opener.open_alike(noted);
                           });
}

/// Of all labels or, without any, of the selection.
void ask_export_measurements(const WindowParts& parts) {
  const ViewState& state = parts.context.state();
  LabelSnapshot labels = parts.context.labels.labels();
  if (labels->entries.empty() && state.selection) {
    const Box& box = state.selection->box;
    const Label label{box.start_s, box.end_s, box.low_hz, box.high_hz, "", state.selection->channel.number()};
    labels = std::make_shared<const LabelList>(LabelList::of({{label}}));
  }
  if (labels->entries.empty()) return parts.context.messages.remark(tr("Label or select something to measure first."));

  const auto table_of = [input = state.side().input, settings = state.settings(), labels,
                         &engine = parts.context.engine](const JobControl& job, Warnings& warnings) {
    MeasurementTable table;
    warnings = api::add_measurements(table, *input, settings, labels, "", job.on(engine));
    if (warnings.size() > 1)
      warnings = {warnings.front() + " " + std::to_string(warnings.size() - 1) + " more could not be measured."};
    return table.csv();
  };
  ask_table_path(parts, tr("Export measurements"), "-measurements", [parts, table_of](const fs::path& path) {
    parts.saver.write(path,
                      [=](const JobControl& job, Warnings& warnings) { save_text(path, table_of(job, warnings)); });
  });
}

void ask_export_levels(const WindowParts& parts, LevelsRequest request) {
  request.wants_overall = false;
  const auto save = [request, input = parts.context.state().side().input, &engine = parts.context.engine](
                        const fs::path& path, const JobControl& job) {
    OutputFile output(path);
    output.append(levels_header(request.percents));
    const auto append = [&](std::string_view rows) { output.append(rows); };
    api::write_levels(*input, request, append, job.on(engine));
    output.commit();
  };
  ask_table_path(parts, tr("Export levels"), "-levels", [parts, save](const fs::path& path) {
    parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, job); });
  });
}

}  // namespace

void ask_table_path(const WindowParts& parts, const QString& title, const QString& suffix,
                    const std::function<void(const fs::path&)>& chosen) {
  ask_save_path(&parts.window, title, parts.saver.suggested_name(suffix), {{tr("Table"), "csv"}},
                [chosen](const fs::path& path, int) { chosen(path); });
}

void add_measure_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Measure"));
  parts.actions.add(menu, tr("The selection's numbers"), {}, [parts] { parts.docks.bring_forward("selection"); });
  parts.actions.add(menu, tr("Sound levels"), {}, [parts] { parts.docks.bring_forward("levels"); });
  QAction* measurements =
      parts.actions.add(menu, tr("Export measurements…"), tr("Ctrl+M"), [parts] { ask_export_measurements(parts); });
  menu->addSeparator();
  parts.actions.add(menu, tr("Calibration…"), tr("Shift+C"), [parts] {
    const auto keep = [parts, input = parts.context.state().side().input](const CalibrationChoice& choice) {
      keep_calibration(parts, *input, choice);
    };
    make_calibration_dialog(parts.context, &parts.window, keep)->open();
  });

  QObject::connect(parts.window.findChild<LabelsPanel*>(), &LabelsPanel::export_requested, measurements,
                   &QAction::trigger);
  QObject::connect(parts.window.findChild<LevelsPanel*>(), &LevelsPanel::export_requested, menu,
                   [parts](const LevelsRequest& request) { ask_export_levels(parts, request); });
}

}  // namespace hopscope
