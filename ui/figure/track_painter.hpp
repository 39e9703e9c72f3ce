#pragma once

#include "engine/dsp/ticks.hpp"
#include "engine/tracks/tracker.hpp"
#include "ui/figure/overlay.hpp"

namespace hopscope {

/// Those of the scene's tracks that belong on this row. The painter must be clipped to it.
void paint_tracks(Ink& ink, const RowView& view, const std::vector<TrackPlot>& plots);
/// Of a row of pitch or intensity.
Axis track_axis(const RowView& view, double room);

}  // namespace hopscope
