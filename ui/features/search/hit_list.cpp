#include "ui/features/search/hit_list.hpp"

#include <algorithm>
#include <numeric>

namespace hopscope {

void HitList::add(const std::vector<Match>& more) {
  constexpr std::size_t most_matches = 400'000;
  std::size_t ranked = matches_.size();
  std::ranges::copy_if(more, std::back_inserter(matches_),
                       [this](const Match& match) { return match.score >= lowest_score_; });
  if (ranked > most_matches) {
    lowest_score_ = matches_[best_first_[most_matches / 2]].score;
    std::erase_if(matches_, [this](const Match& match) { return match.score <= lowest_score_; });
    ranked = 0;
  }

  // The new ones are ranked among themselves, and then merged into the ranking so far.
  const auto is_better = [this](int a, int b) { return matches_[a].score > matches_[b].score; };
  best_first_.resize(matches_.size());
  const auto first_new = best_first_.begin() + static_cast<std::ptrdiff_t>(ranked);
  std::iota(first_new, best_first_.end(), ranked);
  std::stable_sort(first_new, best_first_.end(), is_better);
  std::inplace_merge(best_first_.begin(), first_new, best_first_.end(), is_better);
}

void HitList::show(const Filter& filter, const std::vector<std::size_t>& unmarked) {
  const Timeline* const timeline = filter.timeline;
  std::vector<int> counts(timeline != nullptr ? timeline->segments().size() : 1);
  is_shown_.assign(matches_.size(), false);
  shown_.clear();
  for (const int hit : best_first_) {
    const Match& match = matches_[hit];
    if (match.score < filter.threshold) break;
    if (filter.best_of_each_file > 0 &&
        ++counts[timeline != nullptr ? timeline->segment_near(match.box.start_s) : 0] > filter.best_of_each_file)
      continue;
    shown_.push_back(hit);
    is_shown_[hit] = true;
  }
  if (filter.keeps_order_of_time) std::ranges::sort(shown_);

  std::vector<bool> is_marked = is_shown_;
  for (const std::size_t hit : unmarked) is_marked[hit] = false;
  marks_.clear();
  marked_hits_.clear();
  for (std::size_t hit = 0; hit < matches_.size(); ++hit) {
    if (!is_marked[hit]) continue;
    marks_.push_back(matches_[hit].box);
    marked_hits_.push_back(hit);
  }
}

void HitList::set_marked(std::size_t hit, bool is_marked) {
  const auto place = std::ranges::lower_bound(marked_hits_, hit);
  const auto mark = marks_.begin() + (place - marked_hits_.begin());
  const bool was_marked = place != marked_hits_.end() && *place == hit;
  if (was_marked && !is_marked) {
    marked_hits_.erase(place);
    marks_.erase(mark);
  } else if (!was_marked && is_marked && is_shown_.at(hit)) {
    marked_hits_.insert(place, hit);
    marks_.insert(mark, matches_[hit].box);
  }
}

}  // namespace hopscope
