#pragma once

#include "engine/search/batches.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

/// A search's matches as they arrive, and which of them are shown. A hit is an index into matches().
class HitList {
 public:
  struct Filter {
    float threshold = 0;
    int best_of_each_file = 0;           ///< 0 for all.
    const Timeline* timeline = nullptr;  ///< Null for a single file.
    bool keeps_order_of_time = false;
  };

  explicit HitList(float lowest_score = 0) : lowest_score_(lowest_score) {}

  /// They must come in order of time. Past some hundred thousand, the worse half is dropped. Call `show` afterwards.
  void add(const std::vector<Match>& more);
  /// `unmarked` are hits that get no mark though they are shown.
  void show(const Filter& filter, const std::vector<std::size_t>& unmarked);
  void set_marked(std::size_t hit, bool is_marked);

  const std::vector<Match>& matches() const { return matches_; }
  const std::vector<int>& shown() const { return shown_; }
  /// In order of time.
  const std::vector<Box>& marks() const { return marks_; }

  float lowest_score() const { return lowest_score_; }
  float best_score() const { return best_first_.empty() ? 0 : matches_[best_first_.front()].score; }

 private:
  float lowest_score_;
  std::vector<Match> matches_;
  std::vector<int> best_first_;
  std::vector<int> shown_;
  std::vector<bool> is_shown_;
  std::vector<Box> marks_;
  std::vector<std::size_t> marked_hits_;  ///< One for each mark.
};

}  // namespace hopscope
