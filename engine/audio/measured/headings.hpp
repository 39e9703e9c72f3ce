#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/source/channel.hpp"

/// What the words above a table's numbers mean.
namespace hopscope::measured {

/// Takes the unit out of "Voltage (mV)", "Voltage [mV]" and "Voltage / mV".
ChannelTitle title_in(std::string_view heading);
/// Its runs of letters, in lower case. "elapsedTime_ms" has three.
std::vector<std::string> words_in(std::string_view name);
/// Nothing for any unit but one of time.
std::optional<double> seconds_per(std::string_view unit);

/// From such as "Sample rate" and "2 kHz", or "dt (ms)" and "0.5". Nothing where the name means something else. A bare
/// "rate" may be a heart's or a shaft's, so it counts only with a unit of frequency.
std::optional<double> rate_stated_by(std::string_view name, std::string_view value, char separator = ',');

}  // namespace hopscope::measured
