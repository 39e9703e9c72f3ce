#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/dsp/viewport.hpp"

namespace hopscope {

struct Tick {
  double value;       ///< In seconds, Hz or dB.
  double fraction;    ///< Along the axis.
  std::string label;  ///< Empty for a minor tick.
};

struct Axis {
  std::string title;  ///< With the labels' unit.
  std::vector<Tick> ticks;
};

/// In each of these, `room` is how many characters (time) or labels (others) fit along the axis.

/// With `clock_s`, the time of day at which the signal starts, the labels are clock times.
Axis time_axis(const Viewport& view, double room, std::optional<double> clock_s = std::nullopt);
/// With dates. Times and the ticks' values are in seconds since the start of `day`, which counts from 1970-01-01.
Axis calendar_axis(std::int64_t day, double from_s, double to_s, double room, double least_step_s = 0);
/// Where labels would be longer than this, they count from a round frequency that the title names.
constexpr std::size_t most_frequency_characters = 8;
Axis frequency_axis(const Viewport& view, double room);
Axis note_axis(const Viewport& view, double room, double a4_hz);
std::vector<Tick> linear_ticks(double low, double high, double room);

}  // namespace hopscope
