#pragma once

#include "engine/api/call.hpp"
#include "engine/audio/input.hpp"
#include "engine/tracks/track_table.hpp"

namespace hopscope::api {

/// A table with a row for each step of the range's time that is not in a gap. Tracks always run on the CPU.
inline void write_track(const Input& input, const TrackRequest& request, const Box& range, OutputFile& output,
                        const Call& call) {
  write_track_table(request, range, input.calibrations(), output, call.stop, call.progress);
}

}  // namespace hopscope::api
