#include "ui/features/survey/survey_feature.hpp"

#include "ui/features/labels/label_feature.hpp"

namespace hopscope {
namespace {

void show_survey_tab(Panels& panels, const char* name) {
  panels.set_has_tab(name, true);
  panels.bring_out(name);
}

void add_table_review(const SurveyParts& parts) {
  ReviewModel& review = parts.models.review;
  Panels& panels = parts.panels;
  panels.add_to_drawer({"review", tr("Review")}, 5, make_review_panel(parts));
  panels.set_has_tab("review", false);
  QObject::connect(&review, &Gallery::started, &panels, [&panels] { show_survey_tab(panels, "review"); });
  QObject::connect(&review, &Gallery::changed, &panels,
                   [&panels, &review] { panels.set_has_tab("review", review.table() != nullptr); });

  const auto open = [&models = parts.models](const std::filesystem::path& path, const LabelReading& reading) {
    if (models.state().has_input()) models.review.open(path, reading);
  };
  parts.actions.add(&parts.menus.analyse, tr("Review a detector's table…"), {}, [parts, open] {
    ask_open_path(&parts.window, tr("Review a detector's table"), tr("Tables (*.csv *.txt *.tsv);;All files (*)"),
                  [open](const std::filesystem::path& path, int) { open(path, {}); });
  });
  QObject::connect(&review, &ReviewModel::needs_columns, &parts.window,
                   [parts, open](const std::filesystem::path& path, const UnknownColumns& table) {
                     make_columns_dialog(table, &parts.window, [open, path](const std::vector<std::string>& names) {
                       open(path, {.column_names = names});
                     })->open();
                   });
}

/// It has a tab once it has been asked for.
void add_survey_panel(const SurveyParts& parts, const Panels::Entry& entry, const QString& action, Panel* panel) {
  constexpr double share_of_height = 0.42;
  parts.panels.add_to_drawer(entry, 6, panel, share_of_height);
  parts.panels.set_has_tab(entry.name, false);
  parts.actions.add(&parts.menus.analyse, action, {},
                    [&panels = parts.panels, name = entry.name] { show_survey_tab(panels, name); });
}

}  // namespace

void add_survey_feature(const SurveyParts& parts) {
  add_table_review(parts);
  add_survey_panel(parts, {"counts", tr("Counts")}, tr("Count calls"), make_counts_panel(parts));
  add_survey_panel(parts, {"groups", tr("Groups")}, tr("Group calls"), make_groups_panel(parts));
}

}  // namespace hopscope
