#pragma once

#include "engine/timeline/survey.hpp"

namespace hopscope {

/// Finds out why files of one group claim the same time, so that a timeline shows every recorded sample once:
///
///   - a copy or an excerpt of another file goes to `left_out`;
///   - pieces that all carry the first one's stamp get their own starts;
///   - where a file begins with the very samples that the one before ends with, that one's are marked as repeated.
///
/// Any other overlap is an error of the clock, and the files will simply follow one another. Telling these apart takes
/// a look at their samples. `files` must be in order. Throws Cancelled.
void settle_overlaps(std::vector<FileFacts>& files, const std::optional<PcmFormat>& raw,
                     std::vector<FileFacts>& left_out, const std::stop_token& stop);

}  // namespace hopscope
