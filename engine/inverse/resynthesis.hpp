#pragma once

#include "engine/inverse/inverse.hpp"
#include "engine/scan/backends.hpp"

namespace hopscope {

/// Takes some samples of one recording's channels through an STFT and back, in bounded memory. `take` gets them in
/// order, interleaved. Throws UsageError past the limit on work; and FileError or Cancelled.
void resynthesise(const Inverse& inverse, const std::vector<Signal>& channels, SampleRange samples,
                  const std::function<void(std::span<const float>)>& take, const Backends& backends,
                  const std::stop_token& stop, const Progress& progress = {});

/// The same as a recording, with a channel for each signal. The CPU works it out as it is read.

std::shared_ptr<const Recording> resynthesised(std::vector<Signal> channels, const Analysis& analysis,
                                               const Mask& mask);

}  // namespace hopscope
