#pragma once

#include "engine/survey/components.hpp"

namespace hopscope {

float squared_distance(const CallPoint& a, const CallPoint& b);

/// Ward's hierarchical clustering, which always joins the two groups that add least to the spread within groups.
class WardTree {
 public:
  /// It takes a time that grows with the square of their number. Throws Cancelled.
  WardTree(std::vector<CallPoint> points, const std::stop_token& stop);

  /// Each point's group, from 0, where there are so many.
  std::vector<int> cut(int groups) const;
  /// The largest number of groups whose mean silhouette is nearly the best: splitting a kind does less harm than mixing
  /// two. It judges by the first points, which should be in a random order.
  int natural_count(const std::stop_token& stop) const;

 private:
  struct Join {
    int a = 0;  ///< A point of each of the two groups.
    int b = 0;
    float cost = 0;
  };

  std::vector<CallPoint> points_;
  std::vector<Join> joins_;  ///< The cheapest first.
};

}  // namespace hopscope
