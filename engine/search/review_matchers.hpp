#pragma once

#include "engine/base/progress.hpp"
#include "engine/search/channels.hpp"
#include "engine/search/review.hpp"

/// A review's matchers. All of these throw UsageError, FileError or Cancelled.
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

}  // namespace hopscope
