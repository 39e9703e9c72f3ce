#include <QMenuBar>

#include "engine/search/hit_table.hpp"
#include "ui/features/labels/label_table.hpp"
#include "ui/features/search/hits_panel.hpp"
#include "ui/features/search/search_feature.hpp"
#include "ui/widgets/save_dialogs.hpp"

namespace hopscope {
namespace {

/// Like the label table's selected rows if there are several, and otherwise like the selection.
void find_similar(const SearchParts& parts, Matching matching) {
  SearchModels& models = parts.models;
  const ViewState& state = models.state();
  if (!state.selection)
    return models.messages.remark(tr("First drag a box around the sound that you are looking for."));
  Review review{.channel = state.selection->channel, .matching = matching};
  const auto add_example = [&](const Box& box, const std::string& name) {
    review.examples.push_back(BoxInFile::of(*state.side().input, box));
    review.names.push_back(name);
  };

  const LabelSnapshot labels = models.labels.labels();
  LabelTable& table = *parts.window.findChild<LabelTable*>();
  if (const std::vector<int> rows = table.selected_rows(); rows.size() > 1) {
    for (const int row : std::span(rows).first(std::min(rows.size(), Matcher::most_examples + 1))) {
      const SharedLabel label = labels->find(table.rows().id_at(row));
      add_example(label->box(state.frequencies()), label->text);
    }
  } else {
    add_example(state.selection->box, state.chosen_label() ? labels->find(*state.chosen_label())->text : "");
  }
  models.search.start(review);
}

void add_panel(const SearchParts& parts) {
  auto* const panel = new HitsPanel(parts.models);
  constexpr double share_for_one_line = 0.235;  // On the smallest screens, where that leaves the picture half.
  parts.panels.add_to_drawer({"hits", tr("Hits")}, 4, panel, share_for_one_line);
  parts.panels.set_has_tab("hits", false);
  HitGrid& grid = panel->grid();
  SearchModels& models = parts.models;
  QObject::connect(&models.search, &SearchModel::started, &grid, [parts, &grid] {
    parts.panels.bring_out("hits");
    grid.setFocus();
  });
  QObject::connect(&models.search, &SearchModel::changed, &grid,
                   [parts] { parts.panels.set_has_tab("hits", parts.models.search.review().has_value()); });
}

void ask_export_hits(const SearchParts& parts) {
  const SearchModel& search = parts.models.search;

  // Each hit has a name of its own, since its label may have been renamed.
  std::vector<Match> shown;
  std::vector<std::string> names;
  for (const int hit : search.shown()) {
    if (search.verdict_of(hit) == Verdict::rejected) continue;
    shown.push_back(search.matches()[hit]);
    shown.back().example = static_cast<int>(names.size());
    names.push_back(search.name_of_hit(hit));
  }
  const auto text_of = [shown, names, input = parts.models.state().side().input](LabelFormat format,
                                                                                 Warnings& warnings) {
    HitTable table;
    table.add(*input, shown, names);
    return table.text(HitTable::Order::as_added, format, warnings);
  };
  ask_label_table_path(parts.window, parts.saver.suggested_name("-hits"),
                       [parts, text_of](const std::filesystem::path& path, LabelFormat format) {
                         parts.saver.write(path, [=](const JobControl&, Warnings& warnings) {
                           save_text(path, text_of(format, warnings));
                         });
                       });
}

}  // namespace

void add_search_feature(const SearchParts& parts) {
  QMenu* menu = &parts.menus.analyse;
  menu->addSeparator();
  SearchModels& models = parts.models;
  QAction* find =
      parts.actions.add(menu, tr("Find similar"), tr("Ctrl+F"), [parts] { find_similar(parts, Matching::tolerant); });
  parts.tools.add_button(ToolBar::Group::tools, find, "find", tr("Find"),
                         tr("Find the sounds that look like the selection"));
  parts.picture_menu.addAction(find);
  parts.box_actions.addAction(find);
  parts.actions.add(parts.menus.unlisted.addMenu(tr("Search")), tr("Find by plain correlation"), {},
                    [parts] { find_similar(parts, Matching::pearson); });
  parts.actions.add(menu, tr("Detect events…"), tr("Ctrl+Shift+F"), [parts] {
    QDialog* dialog =
        make_detect_dialog(parts.models, &parts.window, [&models = parts.models](const Detector& detector) {
          models.search.start({.channel = models.state().signal().channel, .detector = detector});
        });
    dialog->show();
    dialog->move(parts.window.geometry().bottomRight() -
                 QPoint(dialog->width() + 8, dialog->height() + 40));  // Off the picture.
  });

  QMenu* reviews = menu->addMenu(tr("Resume a review"));
  QObject::connect(menu, &QMenu::aboutToShow, reviews, [reviews, &models] {
    reviews->clear();
    for (const SearchModel::ReviewSummary& review : models.search.stored_reviews()) {
      Actions::add_anytime(reviews, tr("%1 (%2 judged)").arg(menu_text(review.name)).arg(review.verdicts), {},
                           [&models, id = review.id] { models.search.resume(id); });
    }
    reviews->menuAction()->setVisible(!reviews->isEmpty());
  });
  QAction* saving = parts.actions.add(&parts.menus.exports, tr("Hits…"), {}, [parts] { ask_export_hits(parts); });
  saving->setVisible(false);
  QObject::connect(&models.search, &SearchModel::changed, saving,
                   [&models, saving] { saving->setVisible(models.search.review().has_value()); });
  add_panel(parts);

  models.marks.take_hits_from([&search = models.search] { return &search.marks(); });
  QObject::connect(&models.search, &SearchModel::changed, &models.marks, &MarkModel::hits_changed);
  QObject::connect(&parts.guard, &LeaveGuard::about_to_check, &models.search, &SearchModel::store_review);
}

}  // namespace hopscope
