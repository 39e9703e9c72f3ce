#pragma once

#include <optional>
#include <span>

#include "engine/dsp/levels.hpp"
#include "engine/dsp/viewport.hpp"

/// Automatic dB ranges. They move in steps, so that they stay calm.
namespace hopscope {

constexpr double widest_contrast_db = 90;

/// In measured data, slow movements are the signal and no rumble. Nor is the low end of a radio's band.
enum class Rumble { possible, none };

/// From the background of the rows that hold anything, up to the loudest sound above any rumble. `rows` are top first,
/// and a DC offset reaches up to `dc_reach_hz`. Nothing for silence.
std::optional<DbRange> auto_contrast(std::span<const RowLevels> rows, const Viewport& view, double dc_reach_hz,
                                     Rumble rumble);

/// Centred on 0 dB, and wide enough for most of these differences.
DbRange difference_contrast(const LevelHistogram& differences);

}  // namespace hopscope
