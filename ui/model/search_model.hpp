#pragma once

#include "engine/reports/review.hpp"
#include "ui/model/labelling.hpp"

namespace hopscope {

/// One search of the active side at a time: its matches as they arrive, which of them are shown, and their review.
class SearchModel : public QObject {
  Q_OBJECT
 public:
  enum class Verdict { open, accepted, rejected };

  SearchModel(const Workspace& workspace, const LabelStore& labels, Labelling& labelling, Activities& activities,
              Messages& messages, Engine& engine, bool keeps_reviews);
  /// Waits for the saves that are under way.
  ~SearchModel() override { storing_.finish(); }

  /// A search that has been reviewed before gets its verdicts back. One without a name gets one.
  void start(Review review);
  /// With the verdicts so far as further examples.
  void search_again() { run(true); }
  /// Marks what this finds in the view, in place of the matches; nothing ends that.
  void preview(const std::optional<Detector>& detector);
  /// A longer view is previewed only from its start.
  double longest_preview_s() const;

  const std::optional<Review>& review() const { return review_; }
  /// This input's, the latest first.
  const std::vector<Review>& stored_reviews() const { return stored_; }
  bool is_searching() const { return searching_.is_busy(); }
  /// All that were kept, in order of time.
  const std::vector<Match>& matches() const { return matches_; }
  /// Indexes into those: the best first, or a detector's in order of time.
  const std::vector<int>& shown() const { return shown_; }
  /// The shown ones or the preview, in order of time.
  const std::vector<Box>& marks() const { return preview_ ? *preview_ : marks_; }
  /// The lowest and the highest that a score can be.
  std::pair<float, float> score_range() const;

  float threshold() const { return threshold_; }
  void set_threshold(float threshold);
  /// 0 for all.
  void set_best_of_each_file(int count);
  void rename(const std::string& name);

  Verdict verdict_of(const Match& match) const;
  /// An accepted match becomes a label. The verdict is saved at once.
  void judge(const Match& match, Verdict verdict);
  /// Returns the match whose verdict was taken back.
  std::optional<Match> undo();

 Q_SIGNALS:
  void started();
  /// The matches, or which of them are shown, or the marks.
  void changed();
  void judged();

 private:
  void follow_input();
  void run(bool learns);
  void receive(const std::vector<Match>& more);
  void filter();
  const Review::Verdict* stored_verdict(const Match& match) const;
  bool is_labelled(const Box& box) const;
  void set_verdict(const Match& match, Verdict verdict);
  void store();

  const Workspace& workspace_;
  const LabelStore& labels_;
  Labelling& labelling_;
  Messages& messages_;
  Engine& engine_;
  bool keeps_reviews_;
  std::weak_ptr<const Recording> recording_;
  std::vector<Review> stored_;
  std::optional<Review> review_;
  std::vector<Match> matches_;
  std::vector<int> best_first_;
  std::vector<int> shown_;
  std::vector<Box> marks_;
  std::optional<std::vector<Box>> preview_;
  float lowest_kept_ = 0;
  float threshold_ = 0;
  int best_of_each_file_ = 0;
  std::vector<std::pair<Match, Verdict>> undo_;
  mutable std::optional<std::vector<double>> label_starts_s_;  ///< Rising, from when they are first needed.
  Task searching_;
  Task previewing_;
  Task storing_;
};

}  // namespace hopscope
