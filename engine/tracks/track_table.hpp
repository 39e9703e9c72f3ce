#pragma once

#include "engine/platform/output_file.hpp"
#include "engine/source/calibration.hpp"
#include "engine/tracks/tracker.hpp"

namespace hopscope {

/// A row for each frame of the range's time that is not in a gap. Throws FileError or Cancelled.
void write_track_table(TrackRequest request, const Box& range, const CalibrationMap& calibrations, OutputFile& output,
                       const std::stop_token& stop, const Progress& progress = {});

}  // namespace hopscope
