#pragma once

#include "engine/survey/detections.hpp"

namespace hopscope {

/// A median, and the range that holds the truth with a probability of 90 %.
struct Estimate {
  double median = NAN;
  double low = NAN;
  double high = NAN;
};

/// How many of one name's rows are right from each score up, judged from those that have a verdict.
///
/// The chance that a row is right is taken to be a logistic function of its score's logit. The precision at a threshold
/// is that chance's mean over all rows above it, so it does not matter how the judged ones were spread over the scores.
struct Precision {
  struct Step {
    double score = 0;       ///< The lowest of its own rows.
    std::int64_t rows = 0;  ///< From this score up.
    int accepted = 0;       ///< Of its own rows.
    int rejected = 0;
    Estimate precision = {};  ///< From this score up. NaN without verdicts.
  };

  std::vector<Step> steps;  ///< Rising. Empty where the name has no scores.
  /// The lowest score from which the wanted precision holds. Infinity for none, and NaN without verdicts.
  Estimate threshold;
  int accepted = 0;
  int rejected = 0;

  static Precision of(const Detections& detections, int name, double wanted);
  std::int64_t rows_from(double score) const;
};

/// CSV, with a row for each name.
std::string threshold_table(const Detections& detections, double wanted);

}  // namespace hopscope
