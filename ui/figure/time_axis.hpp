#pragma once

#include "engine/audio/input.hpp"
#include "engine/dsp/ticks.hpp"

namespace hopscope {

/// A timeline with times has dates and clock time. Any other input has seconds, or the time of day if that is wanted
/// and known.
Axis time_axis_for(const Input& input, const Viewport& view, bool wants_clock, double room);

/// When this moment of an input was recorded, where that is known.
std::optional<StartTime> moment_of(const Input& input, double seconds);

}  // namespace hopscope
