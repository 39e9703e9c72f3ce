#include "ui/features/levels/levels_feature.hpp"

#include "engine/api/levels.hpp"
#include "ui/features/levels/levels_panel.hpp"

namespace hopscope {
namespace {

void ask_export_levels(const LevelsParts& parts, LevelsRequest request) {
  request.wants_overall = false;
  const auto save = [request, input = parts.models.state().side().input, &engine = parts.models.engine](
                        const std::filesystem::path& path, const JobControl& job) {
    OutputFile output(path);
    output.append(levels_header(request.percents));
    const auto append = [&](std::string_view rows) { output.append(rows); };
    api::write_levels(*input, request, append, job.on(engine));
    output.commit();
  };
  ask_table_path(parts, tr("Export levels"), "-levels", [parts, save](const std::filesystem::path& path) {
    parts.saver.write(path, [=](const JobControl& job, Warnings&) { save(path, job); });
  });
}

}  // namespace

void add_levels_feature(const LevelsParts& parts) {
  auto* const panel = new LevelsPanel(parts.models);
  parts.panels.add_to_drawer({"levels", tr("Levels"), 0}, 2, panel);
  QObject::connect(panel, &LevelsPanel::export_requested, panel,
                   [parts](const LevelsRequest& request) { ask_export_levels(parts, request); });
}

}  // namespace hopscope
