#pragma once

#include "engine/base/progress.hpp"
#include "engine/reports/review.hpp"
#include "engine/search/channels.hpp"

/// Running a review's search. All of these throw UsageError, FileError or Cancelled.
namespace hopscope {

/// Noise alone seldom scores more.
constexpr float lowest_kept_score = 0.2F;

/// From its examples, which must be in this input.
std::shared_ptr<const Matcher> make_matcher(const Review& review, const Input& input, Backend& cpu,
                                            const std::stop_token& stop);

/// The review's matcher after it has learnt from the latest of these verdicts, which are in the order of their making.
std::shared_ptr<const Matcher> teach_matcher(const Review& review, const Input& input,
                                             const std::vector<SharedLabel>& verdicts, Backend& cpu,
                                             const std::stop_token& stop);

/// Through the range's time, with the review's detector or its latest matcher.
void run_search(const Review& review, const Input& input, const Box& range, const OnBackend& on_backend,
                const MatchListener& found, const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope
