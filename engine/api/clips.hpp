#pragma once

#include "engine/api/call.hpp"
#include "engine/audio/input.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/listen/audition.hpp"

/// Boxes of a recording as recordings of their own.
namespace hopscope::api {

/// With its true start, and of one tuning. Throws UsageError for a box outside the signal.
Excerpt excerpt_in(const Input& input, const std::vector<Channel>& channels, const Box& box);

/// Saves sound band-passed, and IQ tuned, filtered and decimated or else demodulated. A calibration, and a start that
/// the file cannot hold, go into its notes. Throws FileError, UsageError or Cancelled.
void save_clip(const Input& input, const Excerpt& excerpt, std::optional<Demodulation> demodulation,
               const std::filesystem::path& path, const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope::api
