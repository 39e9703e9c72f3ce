#pragma once

#include "engine/api/call.hpp"
#include "engine/search/detector.hpp"
#include "engine/search/review_matchers.hpp"

/// Each passes on its matches in order of time. A sound that is heard in several channels is one match.
namespace hopscope::api {

struct SearchArea {
  std::shared_ptr<const Recording> recording;
  ChannelChoice channels;  ///< By default all.
  Box range;               ///< Only its time counts.
};

/// Sounds like the matcher's examples that score at least the threshold.
void find(const SearchArea& area, const Matcher& matcher, float threshold, const MatchListener& found,
          const Call& call);
/// Events that stand out of their background.
void detect(const SearchArea& area, const Detector& detector, const MatchListener& found, const Call& call);
/// With the review's detector, or else its latest matcher.
void search_for_review(const Review& review, const Input& input, const Box& range, const MatchListener& found,
                       const Call& call);

}  // namespace hopscope::api
