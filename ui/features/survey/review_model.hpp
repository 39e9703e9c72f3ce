#pragma once

#include "engine/survey/table_review.hpp"
#include "ui/features/search/search_feature.hpp"

namespace hopscope {

/// A detector's table for the active side, as a gallery. Its verdicts are labels, so opening it again goes on with
/// them.
class ReviewModel : public Gallery {
  Q_OBJECT

 public:
  enum class Order { best_first, by_time, random_sample, sample_across_scores };
  /// Only these rows, such as those of one cell of a count.
  struct Part {
    QString title;
    std::vector<int> rows;
  };
  struct Filter {
    std::optional<int> name = std::nullopt;
    Order order = Order::best_first;
    int sample_size = 50;  ///< For each name.
    double least_score = -std::numeric_limits<double>::infinity();
    std::shared_ptr<const Part> part = nullptr;

    bool is_sample() const { return order == Order::random_sample || order == Order::sample_across_scores; }
  };
  /// What never changes of a table, which any thread may read.
  struct Table {
    std::filesystem::path path;
    LabelReading reading;
    Detections as_read;
    std::vector<int> rows_of_name;  ///< How many each has.
    bool has_scores = false;
  };

  explicit ReviewModel(SearchModels& models);

  void open(const std::filesystem::path& path, const LabelReading& reading = {});
  /// Null while none is open.
  const std::shared_ptr<const Table>& table() const { return table_; }
  /// With the verdicts so far. A table must be open.
  const Detections& detections() const { return review_->detections(); }

  const Filter& filter() const { return filter_; }
  void set_filter(const Filter& filter);
  const std::vector<int>& shown() const { return shown_; }
  /// Among those that are shown.
  int count_of(Verdict verdict) const;

  int size() const override { return static_cast<int>(shown_.size()); }
  Tile tile_at(int place) const override;
  QString empty_text() const override;
  int place() const override { return place_; }
  void move_to(int place) override;
  void judge_places(Range places, Verdict verdict) override;
  void undo() override;
  /// Accepts them as that.
  void name_rows(std::span<const int> rows, const std::string& name);

 Q_SIGNALS:
  /// Opening can go on once the user has named the columns.
  void needs_columns(const std::filesystem::path& path, const hopscope::UnknownColumns& table);

 private:
  void follow_input();
  void follow_labels();

  SearchModels& models_;
  std::weak_ptr<const Recording> recording_;
  std::filesystem::path input_path_;
  std::shared_ptr<const Table> table_;
  std::shared_ptr<TableReview> review_;
  Filter filter_;
  std::vector<int> shown_;
  int place_ = 0;
  std::optional<int> last_judged_row_;
  Task opening_{models_.activities, tr("Reading the table"), Priority::ordinary};
  Task filtering_{models_.activities, tr("Sorting"), Priority::interactive};
};

}  // namespace hopscope
