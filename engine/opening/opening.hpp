#pragma once

#include "engine/summaries/summaries.hpp"
#include "engine/timeline/note_reader.hpp"

namespace hopscope {

/// Opens a file with its notes, a timeline, or any other input. Of several timelines it takes the one that the spec
/// picks, or else the largest. Files that cannot be used are among its warnings. Throws FileError, UsageError or
/// Cancelled.
Input open_any(const InputSpec& spec, const std::stop_token& stop = {}, const LoadObserver& observer = {},
               const Progress& progress = {});

/// The same, for one of many inputs that share the reading of their folders' notes.
Input open_any(const InputSpec& spec, NoteReader& notes, const std::stop_token& stop);

/// Every timeline that the spec's folders and files hold, unless it picks one. Only the first tells of unusable files.
std::vector<Input> open_timelines(const InputSpec& spec, const std::stop_token& stop = {},
                                  const Progress& progress = {});

/// A file that is long enough gets summaries, which pictures use once they have been filled.
void offer_summaries(Input& input);

}  // namespace hopscope
