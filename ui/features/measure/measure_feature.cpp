#include <QMenuBar>

#include "engine/api/measuring.hpp"
#include "engine/settings/notes.hpp"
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
    warnings = api::add_measurements(table, *input, settings, labels, "", {}, job.on(engine));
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
  parts.panels.add_section({"selection", tr("Selection"), 4}, Sidebar::Page::measure, 1,
                           make_selection_panel(parts.models));
  parts.canvas.add_card(box_card(parts.models, parts.box_actions));
  QObject::connect(&parts.models.readings, &Readings::selection_measured, &parts.canvas,
                   &Canvas::repaint_unless_picture_is_due);
  parts.actions.add(&parts.menus.exports, tr("All measurements of all labels…"), tr("Ctrl+M"),
                    [parts] { ask_export_measurements(parts); });
}

}  // namespace hopscope
