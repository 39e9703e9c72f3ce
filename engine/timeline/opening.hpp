#pragma once

#include "engine/timeline/timeline_summaries.hpp"

namespace hopscope {

/// Opens a timeline, or any other input as open_with_notes does. Of several timelines it takes the one that the spec
/// picks, or else the largest. Files that cannot be used are among its warnings. Throws FileError, UsageError or
/// Cancelled.
Input open_any(const InputSpec& spec, const std::stop_token& stop = {}, const LoadObserver& observer = {},
               const Progress& progress = {});

/// Every timeline that the spec's folders and files hold, unless it picks one. Only the first tells of unusable files.
std::vector<Input> open_timelines(const InputSpec& spec, const std::stop_token& stop = {},
                                  const Progress& progress = {});

/// A file that is long enough gets summaries, which pictures use once they have been filled.
void offer_summaries(Input& input);

}  // namespace hopscope
