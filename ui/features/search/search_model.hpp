#pragma once

#include <QPointer>
#include <QTimer>

#include "engine/scan/engine.hpp"
#include "engine/search/verdict_index.hpp"
#include "ui/features/search/gallery.hpp"
#include "ui/features/search/hit_list.hpp"
#include "ui/model/labelling.hpp"

namespace hopscope {

/// One search of the active side at a time, and its review. Verdicts are labels, and the review is stored with them.
class SearchModel : public Gallery {
  Q_OBJECT

 public:
  /// For a menu.
  struct ReviewSummary {
    SearchId id{};
    std::string name;
    int verdicts = 0;
  };

  SearchModel(const Workspace& workspace, const LabelStore& labels, Labelling& labelling, Activities& activities,
              Messages& messages, Engine& engine);
  ~SearchModel() override;

  /// A search that has been reviewed before is resumed. Examples without a name get one.
  void start(Review review);
  void resume(SearchId id);
  /// With the verdicts so far as further examples.
  void search_again() { run(Learning::from_verdicts); }
  /// Marks what this finds in the view, in place of the hits; nothing ends that.
  void preview(const std::optional<Detector>& detector);
  /// How many more the preview would have marked, had they been long enough.
  std::size_t too_short_in_preview() const { return too_short_; }
  /// A longer view is previewed only from its start.
  double longest_preview_s() const;

  const std::optional<Review>& review() const { return review_; }
  /// This input's, the latest first.
  std::vector<ReviewSummary> stored_reviews() const;
  bool is_searching() const { return searching_.is_busy(); }

  /// All that were kept, in order of time. A hit is an index into these.
  const std::vector<Match>& matches() const { return hits_.matches(); }
  /// The hits that pass the threshold: the best first, or a detector's in order of time.
  const std::vector<int>& shown() const { return hits_.shown(); }
  /// The shown ones that are not rejected, or the preview, in order of time.
  const std::vector<Box>& marks() const { return preview_ ? *preview_ : hits_.marks(); }

  /// The lowest and the highest that a score can be.
  std::pair<float, float> score_range() const;
  float threshold() const { return review_ ? review_->threshold.value_or(0) : 0; }
  void set_threshold(float threshold);
  /// 0 for all.
  void set_best_of_each_file(int count);

  int size() const override { return static_cast<int>(shown().size()); }
  Tile tile_at(int place) const override;
  QString empty_text() const override;
  int place() const override { return place_; }
  std::optional<int> current_hit() const;
  void move_to(int place) override;

  /// What the current hit, and later ones of its example, are labelled as when they are accepted.
  std::string name() const;
  void rename(const std::string& name);

  Verdict verdict_of(int hit) const;
  /// That of its label, or else the one that it would get.
  std::string name_of_hit(int hit) const;
  int count_of(Verdict verdict) const { return verdicts_ ? verdicts_->count_of(verdict) : 0; }
  /// One step of the labels' undo. Accepted hits get the name, or else that of their example.
  void judge(const std::vector<int>& hits, Verdict verdict, const std::optional<std::string>& name = std::nullopt);
  void judge_places(Range places, Verdict verdict) override;
  /// All shown hits that have no verdict yet, as one step.
  void accept_shown();
  void undo() override;

  /// The threshold, the place and the names are stored a moment after they change. This does it now.
  void store_review();

 private:
  enum class Learning { none, from_verdicts };

  void follow_input();
  void follow_labels();
  void open(Review review);
  void run(Learning learning);
  void filter();
  void find_place();
  std::size_t current_example() const;
  void note_change();

  const Workspace& workspace_;
  const LabelStore& labels_;
  Labelling& labelling_;
  Messages& messages_;
  Engine& engine_;

  std::weak_ptr<const Recording> recording_;
  InputSpec spec_;                   ///< That it was opened by.
  QPointer<OpenDocument> document_;  ///< That the review belongs to.
  std::optional<Review> review_;
  std::optional<VerdictIndex> verdicts_;
  HitList hits_;
  int place_ = 0;
  std::optional<int> last_judged_hit_;
  std::optional<std::vector<Box>> preview_;
  std::size_t too_short_ = 0;

  bool has_unstored_changes_ = false;
  QTimer storing_;
  Task searching_;
  Task previewing_;
};

}  // namespace hopscope
