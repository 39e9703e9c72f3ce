#pragma once

#include "engine/audio/layout.hpp"

/// Recorders that leave stretches out of a WAV file, and say so in ways of their own.
namespace hopscope {

/// Places the stretches that a HARP's `harp` chunk lists, and takes the first one's start time.
void place_harp_stretches(std::string_view chunk, Layout& layout);

/// For an AudioMoth's triggered file, known by its name or tags, finds the markers that stand for what was not
/// recorded. That takes reading the whole file. Any other layout stays as it is.
void place_triggered_stretches(const Source& source, Layout& layout);

}  // namespace hopscope
