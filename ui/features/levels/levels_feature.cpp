#include "ui/features/levels/levels_feature.hpp"

#include "engine/api/levels.hpp"
#include "engine/api/surveys.hpp"
#include "engine/timeline/places.hpp"
#include "ui/features/levels/levels_panel.hpp"

namespace hopscope {
namespace {

void ask_export_levels(const LevelsParts& parts, const LevelsPanel::Wish& wish) {
  const ViewState& state = parts.models.state();
  const auto save = [wish, input = state.side().input, wants_clock = state.appearance.clock_axis,
                     page = parts.saver.page(), &engine = parts.models.engine](const std::filesystem::path& path,
                                                                               bool is_table, const JobControl& job) {
    OutputFile output(path);
    if (is_table) {
      output.append(levels_header(wish.table));
      api::write_levels(
          *input, wish.table, [&](std::string_view rows) { output.append(rows); }, job.on(engine));
    } else {
      LevelPlot plot = LevelPlot::of(api::plot_levels(wish.plot, wish.kind, job.on(engine)), input, wants_clock);
      plot.title = title_of(*input);
      plot.write(page, figure_format(path), output);
    }
    output.commit();
  };
  ask_save_path(&parts.window, tr("Export levels"), parts.saver.suggested_name("-levels"),
                {{tr("Table"), "csv"}, {"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
                [parts, save](const std::filesystem::path& path, int filter) {
                  parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, filter == 0, job); });
                });
}

void ask_export_indices(const LevelsParts& parts) {
  const ViewState& state = parts.models.state();
  const MeasuredBox measured = MeasuredBox::of(state);
  const IndicesRequest request{measured.signal, measured.box};
  const auto save = [request, input = state.side().input, &engine = parts.models.engine](
                        const std::filesystem::path& path, const JobControl& job) {
    OutputFile output(path);
    output.append(indices_header);
    output.append(api::acoustic_indices(*input, request, job.on(engine)));
    output.commit();
  };
  ask_table_path(parts, tr("Export acoustic indices"), "-indices", [parts, save](const std::filesystem::path& path) {
    parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, job); });
  });
}

}  // namespace

MeasuredBox MeasuredBox::of(const ViewState& state) {
  if (!state.selection || state.selection->box.duration_s() <= 0) return {state.signal(), state.view};
  Box box = state.selection->box;
  if (box.low_hz >= box.high_hz) box = {box.start_s, box.end_s, state.view.low_hz, state.view.high_hz};
  return {Signal::of(state.side().recording(), state.selection->channel), box};
}

void add_levels_feature(const LevelsParts& parts) {
  auto* const panel = new LevelsPanel(parts.models);
  parts.panels.add_to_drawer({"levels", tr("Levels"), 0}, 2, panel, 0.4);
  QObject::connect(panel, &LevelsPanel::export_requested, panel,
                   [parts](const LevelsPanel::Wish& wish) { ask_export_levels(parts, wish); });
  parts.actions.add(&parts.menus.exports, tr("Acoustic indices…"), {}, [parts] { ask_export_indices(parts); });
}

}  // namespace hopscope
