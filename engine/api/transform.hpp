#pragma once

#include "engine/api/call.hpp"
#include "engine/audio/input.hpp"
#include "engine/cross/alignment.hpp"
#include "engine/inverse/inverse.hpp"

namespace hopscope::api {

/// Takes some samples of one recording's channels through an STFT, a mask and back, into a .wav or .flac file.
/// Throws UsageError where the hop misses samples.
void write_resynthesis(const std::vector<Signal>& channels, const Analysis& analysis, const Mask& mask,
                       SampleRange samples, const std::filesystem::path& path, const Call& call);

/// Nothing where the two have no sound in common.
std::optional<Alignment> align(const SignalPair& pair, SampleRange samples, const Call& call);
Transfer measure_transfer(const SignalPair& pair, const Analysis& analysis, SampleRange samples, const Call& call);

/// A's input, with the delay and the gain that bring it nearest to B. Only its samples are of any use.
Input aligned_input(Input of_a, const Alignment& alignment, const Signal& b);

}  // namespace hopscope::api
