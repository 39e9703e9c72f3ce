#pragma once

#include <vector>

#include "engine/base/frequency_axis.hpp"
#include "engine/base/text.hpp"

/// The bands and weightings in which sound levels are reported.
namespace hopscope {

enum class BandSet { broadband, octave, third_octave, millidecade };
enum class Weighting { z, a, c };
template <>
struct EnumNames<BandSet> {
  static constexpr std::array names{"broadband", "octave", "third-octave", "millidecade"};
};
template <>
struct EnumNames<Weighting> {
  static constexpr std::array names{"Z", "A", "C"};
};

struct LevelBand {
  double center_hz = 0;  ///< NaN for the broadband one.
  double low_hz = 0;
  double high_hz = 0;
};

/// Those whose centres lie from `low_hz` to `high_hz`; for broadband, just that band. Octaves and thirds are those of
/// IEC 61260 that end on the axis and are at least two bins wide at this size.
std::vector<LevelBand> level_bands(BandSet set, double low_hz, double high_hz, const FrequencyAxis& axis, int size);

/// The factor on power, by IEC 61672.
double weighting_gain(Weighting weighting, double hz);
/// By how much its analogue filter turns a tone ahead.
double weighting_phase_rad(Weighting weighting, double hz);

}  // namespace hopscope
