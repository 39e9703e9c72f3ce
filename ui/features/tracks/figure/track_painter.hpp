#pragma once

#include "engine/dsp/ticks.hpp"
#include "engine/tracks/tracker.hpp"
#include "ui/figure/overlay.hpp"

namespace hopscope {

/// Draws the scene's tracks, from the plots that it is given at each painting.
std::unique_ptr<Overlay> make_track_overlay(std::function<const std::vector<TrackPlot>&()> plots);

// For the rows of these two.
Axis pitch_axis(const RowView& view, double room);
Axis intensity_axis(const RowView& view, double room);

}  // namespace hopscope
