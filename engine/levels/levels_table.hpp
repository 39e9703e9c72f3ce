#pragma once

#include "engine/audio/input.hpp"
#include "engine/levels/band_levels.hpp"

namespace hopscope {

/// From "10,50,90"; none from an empty text. Throws UsageError.
std::vector<double> parse_percents(std::string_view text);

/// "dB re FS", or "dB re 1 µPa²/Hz".
std::string level_unit_of(const IntervalLevels& levels, const LevelsRequest& request);

std::string levels_header(const LevelsRequest& request);
/// Passes on a row for each interval and band, in pieces. Throws as scan_levels does.
void write_level_rows(const Backends& backends, const Input& input, const LevelsRequest& request,
                      const std::function<void(std::string_view rows)>& write, const std::stop_token& stop,
                      const Progress& progress = {});

}  // namespace hopscope
