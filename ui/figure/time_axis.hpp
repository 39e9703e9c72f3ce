#pragma once

#include "engine/dsp/ticks.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {

/// A timeline with times has dates and clock time. Any other input has seconds, or the time of day if that is wanted
/// and known.
Axis time_axis_for(const Input& input, const Viewport& view, bool wants_clock, double room);

}  // namespace hopscope
