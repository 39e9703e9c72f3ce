#pragma once

#include "engine/audio/calibration.hpp"
#include "engine/base/output_file.hpp"
#include "engine/tracks/tracker.hpp"

namespace hopscope {

/// A row for each frame of the range's time that is not in a gap. Throws FileError or Cancelled.
void write_track(TrackRequest request, const Box& range, const CalibrationMap& calibrations, OutputFile& output,
                 const std::stop_token& stop, const Progress& progress = {});

}  // namespace hopscope
