#pragma once

#include "engine/source/recording.hpp"

/// Recordings that are worked out from others as they are read.
namespace hopscope {

/// All channels, so many samples later and times a gain, and cut or filled up to a length. Its gaps move along. A part
/// of a sample is a band-limited shift.
std::shared_ptr<const Recording> shifted(std::shared_ptr<const Recording> source, double delay_samples, double gain,
                                         std::int64_t length);

/// A channel for each of `signals`: that less the one of `others` in its place.
std::shared_ptr<const Recording> difference_of(std::vector<Signal> signals, std::vector<Signal> others);

}  // namespace hopscope
