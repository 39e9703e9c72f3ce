#pragma once

#include "engine/listen/band_filter.hpp"

namespace hopscope {

/// One band of IQ as IQ of its own, centred on the band's middle. The band passes unchanged and without delay; from a
/// tenth of its width outside it, the rest is 80 dB down.
///
/// The rate is the signal's divided by a whole number, and at least `least_rate_hz` and 1.25 times the band's width if
/// the signal's own is. A band is at least a millionth of the signal's rate wide.
Signal tuned(const Signal& iq, Band band, double least_rate_hz = 0);

/// Multiplies the samples from `first_sample` on by a tone of so many cycles per sample, whose phase is 0 at sample 0.
void shift_frequency(std::span<std::complex<float>> samples, std::int64_t first_sample, double cycles_per_sample);

}  // namespace hopscope
