#pragma once

#include <array>

#include "engine/base/text.hpp"

namespace hopscope {

/// What a picture's colours show beside the level, and in which unit.
enum class Hue {
  level,             ///< Nothing else.
  phase,             ///< Of a cosine at the frame's middle, in degrees.
  frequency,         ///< How far the sound lies above the pixel, in bins of the unpadded frame.
  balance,           ///< The second signal's level less the first's, in dB.
  phase_difference,  ///< Likewise, in degrees.
  coherence,         ///< From 0 to 1.
  indices,           ///< Three acoustic indices as 0xRRGGBB, in place of the level.
};
template <>
struct EnumNames<Hue> {
  static constexpr std::array names{"level",     "phase",  "frequency", "balance", "phase-difference",
                                    "coherence", "indices"};
};

/// Two channels, or two inputs.
constexpr bool compares_two(Hue hue) { return hue >= Hue::balance && hue <= Hue::coherence; }
/// Whether it colours a grey picture of the level, and comes from the frames' complex spectra.
constexpr bool is_tint(Hue hue) { return hue != Hue::level && hue != Hue::indices; }

}  // namespace hopscope
