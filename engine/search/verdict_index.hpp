#pragma once

#include <map>
#include <unordered_map>

#include "engine/document/edit.hpp"
#include "engine/search/review.hpp"

namespace hopscope {

/// Which of an input's labels is the verdict on which hit of one search.
///
/// A verdict has an id that follows from its hit. A search that runs again may put a hit a little elsewhere: after it
/// has learnt, or in a file that was on a timeline. A verdict whose own hit is not there then goes to the one hit that
/// it overlaps most in time and frequency, so that no verdict ever counts for two.
class VerdictIndex {
 public:
  VerdictIndex(std::shared_ptr<const Input> input, const Review& review);

  /// Returns the labels of this search that have changed since the last call, before and after.
  std::vector<LabelChange> follow(const LabelSnapshot& labels);

  // `hits` are all of the search's, in order of time.
  /// Null where it has none.
  const LabelEntry* verdict_on(std::span<const Match> hits, std::size_t hit) const;
  std::optional<std::size_t> hit_of(std::span<const Match> hits, const LabelEntry& verdict) const;
  /// Whether the hit is one of the examples, and that is a label already.
  bool is_labelled_example(const Match& hit) const;

  /// What gives a hit this verdict. It touches no other label.
  Edit judging(std::span<const Match> hits, std::size_t hit, Verdict verdict, const std::string& name) const;

  const std::unordered_map<LabelId, LabelEntry>& verdicts() const { return by_id_; }
  int count_of(Verdict verdict) const { return counts_.at(static_cast<std::size_t>(verdict)); }

 private:
  LabelId id_for(const Match& hit) const;
  void note(const LabelEntry& entry, int change);

  std::shared_ptr<const Input> input_;
  SearchId search_;
  LabelSnapshot labels_ = std::make_shared<const LabelList>();
  std::unordered_map<LabelId, LabelEntry> by_id_;
  std::multimap<double, LabelId> by_start_;
  std::array<int, 3> counts_{};
  struct ExampleBox {
    Box box;
    int labels = 0;
  };
  std::multimap<double, ExampleBox> examples_;  ///< By their start.
};

}  // namespace hopscope
