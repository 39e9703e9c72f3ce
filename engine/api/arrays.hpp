#pragma once

#include "engine/api/call.hpp"
#include "engine/arrays/array_inverse.hpp"
#include "engine/arrays/array_stft.hpp"

namespace hopscope::api {

/// For an array in host memory, on the back end that will be done first. `saved_ms` adds up what a GPU would have saved
/// in the engine's calls so far, since a loop of short ones may pay for starting it.
void transform_array(const ArrayStft& stft, const SampleArray& array, float* out, std::atomic<double>& saved_ms,
                     const Call& call);

/// For spectra in host memory. The CPU is done with them before a GPU has
/// received them.
inline void invert_array(const ArrayInverse& inverse, const SpectrumArray& spectra, float* out, std::int64_t length,
                         const Call& call) {
  inverse.run(spectra, out, length, *call.engine.cpu(), call.stop);
}

/// Writes these samples of each signal, one signal after another.
void read_signals(const std::vector<Signal>& signals, SampleRange samples, float* out, const Call& call);

}  // namespace hopscope::api
