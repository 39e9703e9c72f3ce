#pragma once

#include "engine/measure/box_energy.hpp"

namespace hopscope {

struct SoundEnds {
  double start_hz = 0;
  double end_hz = 0;
  /// The middles of the frames that have those frequencies.
  double start_s = 0;
  double end_s = 0;
};

/// The frequencies at which the sound in a box begins and ends. It is followed from its loud part outwards, for as long
/// as it stands clear of the background and moves on smoothly, which an echo does not. Shorter frames then take over,
/// since a call may end in a sweep that is over within one window. `background` is BoxEnergy's. Throws Cancelled.
SoundEnds find_ends(const FrameReader& reader, const BoxFrames& frames, const BoxEnergy& energy, double background);

}  // namespace hopscope
