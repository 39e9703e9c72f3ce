#include "ui/features/survey/review_model.hpp"

#include <numeric>

#include "ui/figure/ink.hpp"

namespace hopscope {
namespace {

std::vector<int> rows_passing(const Detections& all, const ReviewModel::Filter& filter) {
  std::vector<int> rows = filter.part ? filter.part->rows : std::vector<int>(all.rows.size());
  if (!filter.part) std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](int index) {
    const Detection& row = all.rows[index];
    return filter.name.value_or(row.name) != row.name || row.score < static_cast<float>(filter.least_score);
  });
  if (filter.is_sample()) {
    return draw_sample(all, rows, filter.sample_size,
                       filter.order == ReviewModel::Order::random_sample ? Sampling::random : Sampling::across_scores);
  }

  std::vector<std::pair<double, int>> by_key;
  by_key.reserve(rows.size());
  for (const int index : rows) {
    const Detection& row = all.rows[index];
    const double worst_last = std::isnan(row.score) ? INFINITY : -row.score;
    by_key.emplace_back(filter.order == ReviewModel::Order::by_time ? row.box.start_s : worst_last, index);
  }
  std::ranges::sort(by_key);
  std::ranges::transform(by_key, rows.begin(), &std::pair<double, int>::second);
  return rows;
}

}  // namespace

ReviewModel::ReviewModel(SearchModels& models) : models_(models) {
  models.workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { follow_input(); });
  connect(&models.labels, &LabelStore::changed, this, &ReviewModel::follow_labels);
}

void ReviewModel::follow_input() {
  const auto& input = models_.state().side().input;
  if (input && recording_.lock() == input->recording) return;
  recording_ = models_.state().side().recording();
  opening_.cancel();
  filtering_.cancel();
  const auto before = std::exchange(table_, nullptr);
  review_.reset();
  shown_.clear();
  Q_EMIT changed();

  // The same files, opened again, may have other times.
  const std::filesystem::path path = input ? input->spec.path : "";
  if (std::exchange(input_path_, path) == path && before) open(before->path, before->reading);
}

void ReviewModel::open(const std::filesystem::path& path, const LabelReading& reading) {
  struct Opened {
    std::shared_ptr<Table> table;
    std::shared_ptr<TableReview> review = nullptr;
    Warnings warnings = {};
  };
  const auto work = [path, reading, input = models_.state().side().input,
                     labels = models_.labels.all_labels()](const JobControl& job) {
    Opened opened{std::make_shared<Table>(Table{path, reading})};
    Table& table = *opened.table;
    table.as_read = Detections::read(*input, path, reading, opened.warnings, job.stop);
    table.has_scores = table.as_read.has_scores();
    table.rows_of_name.resize(table.as_read.names.size());
    for (const Detection& row : table.as_read.rows) ++table.rows_of_name[row.name];
    opened.review = std::make_shared<TableReview>(table.as_read);
    opened.review->follow(labels);
    return opened;
  };
  const auto take = [this](Opened opened) {
    models_.messages.warn(opened.warnings);
    table_ = std::move(opened.table);
    review_ = std::move(opened.review);
    shown_.clear();
    review_->follow(models_.labels.all_labels());
    set_filter({});
    Q_EMIT started();
  };
  opening_.run(work, take, [this, path](const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const UnknownColumns& table) {
      Q_EMIT needs_columns(path, table);
    } catch (...) {
      if (!is_cancellation(error)) models_.messages.report(error);
    }
  });
}

void ReviewModel::follow_labels() {
  if (!review_ || recording_.lock() != models_.state().side().recording()) return;
  const std::vector<int> rows = review_->follow(models_.labels.all_labels());
  if (rows.empty()) return;
  last_judged_row_ = rows.front();
  Q_EMIT judged();
}

void ReviewModel::set_filter(const Filter& filter) {
  if (!table_) return;
  filter_ = filter;
  filtering_.run([table = table_, filter](const JobControl&) { return rows_passing(table->as_read, filter); },
                 [this](std::vector<int> rows) {
                   shown_ = std::move(rows);
                   Q_EMIT changed();
                   // A review goes on where it was left.
                   const auto is_open = [this](int row) { return detections().rows[row].verdict == Verdict::none; };
                   const auto first_open = std::ranges::find_if(shown_, is_open);
                   move_to(first_open != shown_.end() ? static_cast<int>(first_open - shown_.begin()) : 0);
                 });
}

int ReviewModel::count_of(Verdict verdict) const {
  return static_cast<int>(
      std::ranges::count(shown_, verdict, [this](int row) { return detections().rows[row].verdict; }));
}

Gallery::Tile ReviewModel::tile_at(int place) const {
  const Detection& row = detections().rows[shown_[place]];
  const bool is_renamed = row.true_name != Detection::none;
  Tile tile{{row.box, 0, 0, row.channel_in(*models_.state().side().recording())},
            is_renamed ? Verdict::accepted : row.verdict,
            std::isnan(row.score) ? QString() : QString::number(row.score, 'f', 2)};
  if (is_renamed) tile.name = "→ " + display_text(detections().names[row.true_name]);
  if (!is_renamed && !filter_.name) tile.name = display_text(detections().names[row.name]);
  return tile;
}

QString ReviewModel::empty_text() const {
  if (filtering_.is_busy()) return tr("Sorting…");
  return table_ && table_->as_read.rows.empty() ? tr("The table has no rows for these recordings.")
                                                : tr("No row is like that.");
}

void ReviewModel::move_to(int place) {
  place_ = std::max(0, std::min(place, size() - 1));
  Q_EMIT moved();
}

void ReviewModel::judge_places(Range places, Verdict verdict) {
  const Edit edit = review_->judging(std::span(shown_).subspan(places.begin, places.size()), verdict);
  if (!edit.empty()) models_.labelling.apply(edit);
}

void ReviewModel::name_rows(std::span<const int> rows, const std::string& name) {
  const Edit edit = review_->judging(rows, Verdict::accepted, name);
  if (!edit.empty()) models_.labelling.apply(edit);
}

void ReviewModel::undo() {
  last_judged_row_.reset();
  models_.labelling.undo();
  const auto place = std::ranges::find(shown_, last_judged_row_.value_or(-1));
  if (place != shown_.end()) move_to(static_cast<int>(place - shown_.begin()));
}

}  // namespace hopscope
