#include <QMenuBar>

#include "engine/api/measuring.hpp"
#include "engine/settings/notes.hpp"
#include "ui/features/labels/labels_panel.hpp"
#include "ui/features/measure/measure_feature.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// Of all labels or, without any, of the selection.
void ask_export_measurements(const MeasureParts& parts) {
  const ViewState& state = parts.models.state();
  LabelSnapshot labels = parts.models.labels.labels();
  if (labels->entries.empty() && state.selection) {
    const Box& box = state.selection->box;
    const Label label{box.start_s, box.end_s, box.low_hz, box.high_hz, "", state.selection->channel.number()};
    labels = std::make_shared<const LabelList>(LabelList::of({{label}}));
  }
  if (labels->entries.empty()) return parts.models.messages.remark(tr("Label or select something to measure first."));

  const auto table_of = [input = state.side().input, settings = state.settings(), labels,
                         &engine = parts.models.engine](const JobControl& job, Warnings& warnings) {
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

}  // namespace

void add_measure_feature(const MeasureParts& parts) {
  parts.docks.add({"selection", tr("Selection"), Docks::Area::right_scrolling, 4}, make_selection_panel(parts.models));

  QMenu* menu = &parts.menus.measure;
  parts.actions.add(menu, tr("The selection's numbers"), {}, [parts] { parts.docks.bring_forward("selection"); });

  QAction* measurements =
      parts.actions.add(menu, tr("Export measurements…"), tr("Ctrl+M"), [parts] { ask_export_measurements(parts); });

  QObject::connect(parts.window.findChild<LabelsPanel*>(), &LabelsPanel::export_requested, measurements,
                   &QAction::trigger);
}

}  // namespace hopscope
