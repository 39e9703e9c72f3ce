#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "engine/audio/bytes.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// A FLAC stream that is decoded on demand, by the threads that read it. Null unless it is whole: its packets must run
/// from frame 0 to `claimed_frames`. Throws FileError and Cancelled.
std::shared_ptr<const Recording> open_flac_on_demand(const Splice& stream, std::int64_t claimed_frames, double rate_hz,
                                                     const std::stop_token& stop);

/// The parts of such a recording that may be damaged, found without decoding. None for any other. Throws as above.
std::vector<Range> doubtful_flac_frames(const Recording& recording, const std::stop_token& stop);

}  // namespace hopscope
