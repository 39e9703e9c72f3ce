#include <QMenuBar>

#include "engine/search/hit_table.hpp"
#include "ui/panels/hits_panel.hpp"
#include "ui/window/features.hpp"
#include "ui/window/save_dialogs.hpp"
#include "ui/window/transport.hpp"

namespace hopscope {
namespace {

/// Like the label table's selected rows if there are several, and otherwise like the selection.
void find_similar(const WindowParts& parts, Matching matching) {
  Context& context = parts.context;
  const ViewState& state = context.state();
  if (!state.selection)
    return context.messages.remark(tr("First drag a box around the sound that you are looking for."));
  Review review{.channel = state.selection->channel, .matching = matching};
  const auto add_example = [&](const Box& box, const std::string& name) {
    review.examples.push_back(BoxInFile::of(*state.side().input, box));
    review.names.push_back(name);
  };

  const LabelSnapshot labels = context.labels.labels();
  LabelTable& table = parts.docks.labels();
  if (const std::vector<int> rows = table.selected_rows(); rows.size() > 1) {
    for (const int row : std::span(rows).first(std::min(rows.size(), Matcher::most_examples + 1))) {
      const SharedLabel label = labels->find(table.rows().id_at(row));
      add_example(label->box(state.frequencies()), label->text);
    }
  } else {
    add_example(state.selection->box, state.chosen_label() ? labels->find(*state.chosen_label())->text : "");
  }
  context.search.start(review);
}

void show_hit(Context& context, const Match& match) {
  constexpr double lengths_around = 6;
  const Box& box = match.box;
  Viewport view = context.state().view;
  const double length_s =
      std::clamp(view.duration_s(), 2 * box.duration_s(), (1 + 2 * lengths_around) * box.duration_s());
  view.start_s = std::max(0.0, (box.start_s + box.end_s - length_s) / 2);
  view.end_s = view.start_s + length_s;
  context.navigator.set_view(view.slid_inside(context.state().limits()), Navigator::Move::jump);
  context.workspace.change(select_box, Selection{.box = box, .channel = match.channel});
}

void connect_panel(const WindowParts& parts) {
  HitGrid& grid = parts.window.findChild<HitsPanel*>()->grid();
  Context& context = parts.context;
  QObject::connect(&context.search, &SearchModel::started, &grid, [parts, &grid] {
    constexpr int two_lines_px = 262;
    QDockWidget& dock = parts.docks.named("hits");
    const bool was_hidden = dock.isHidden();
    parts.docks.bring_forward("hits");
    if (was_hidden) parts.window.resizeDocks({&dock}, {two_lines_px}, Qt::Vertical);
    grid.setFocus();
  });
  QObject::connect(&grid, &HitGrid::show_requested, &grid, [&grid, &context] {
    if (grid.current()) show_hit(context, *grid.current());
  });
  QObject::connect(&grid, &HitGrid::play_requested, &grid, [parts, &grid] {
    if (!grid.current()) return;
    show_hit(parts.context, *grid.current());
    parts.window.findChild<Transport*>()->play_afresh();
  });
}

void ask_export_hits(const WindowParts& parts) {
  const SearchModel& search = parts.context.search;
  if (!search.review()) return parts.context.messages.remark(tr("There are no hits yet."));
  // Each hit has a name of its own, since its label may have been renamed.
  std::vector<Match> shown;
  std::vector<std::string> names;
  for (const int hit : search.shown()) {
    if (search.verdict_of(hit) == Verdict::rejected) continue;
    shown.push_back(search.matches()[hit]);
    shown.back().example = static_cast<int>(names.size());
    names.push_back(search.name_of_hit(hit));
  }
  const auto text_of = [shown, names, input = parts.context.state().side().input](LabelFormat format,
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

void add_search_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("Sea&rch"));
  Context& context = parts.context;
  QAction* find =
      parts.actions.add(menu, tr("Find similar"), tr("Ctrl+F"), [parts] { find_similar(parts, Matching::tolerant); });
  parts.tools.add_button(find, "find", tr("Find"), tr("Find the sounds that look like the selection"));
  parts.picture_menu.addAction(find);
  parts.actions.add(menu, tr("Find by plain correlation"), {}, [parts] { find_similar(parts, Matching::pearson); });
  parts.actions.add(menu, tr("Detect events…"), tr("Ctrl+Shift+F"), [parts] {
    QDialog* dialog =
        make_detect_dialog(parts.context, &parts.window, [&context = parts.context](const Detector& detector) {
          context.search.start({.channel = context.state().signal().channel, .detector = detector});
        });
    dialog->show();
    dialog->move(parts.window.geometry().bottomRight() -
                 QPoint(dialog->width() + 8, dialog->height() + 40));  // Off the picture.
  });

  menu->addSeparator();
  QMenu* reviews = menu->addMenu(tr("Resume a review"));
  QObject::connect(menu, &QMenu::aboutToShow, reviews, [reviews, &context] {
    reviews->clear();
    for (const SearchModel::ReviewSummary& review : context.search.stored_reviews()) {
      Actions::add_anytime(reviews, tr("%1 (%2 judged)").arg(menu_text(review.name)).arg(review.verdicts), {},
                           [&context, id = review.id] { context.search.resume(id); });
    }
    reviews->setEnabled(!reviews->isEmpty());
  });
  parts.actions.add(menu, tr("Export the hits…"), {}, [parts] { ask_export_hits(parts); });
  connect_panel(parts);
}

}  // namespace hopscope
