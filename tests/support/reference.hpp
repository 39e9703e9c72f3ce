#pragma once

#include <complex>
#include <vector>

#include "engine/dsp/analysis.hpp"

/// The definitions in docs/numbers.md, written out in double precision without the engine's transforms or grids.
namespace hopscope::test {

using Spectrum = std::vector<std::complex<double>>;

/// Of the samples from `start` on times `weights`, with zeros outside the signal and as padding.
Spectrum reference_dft(const std::vector<float>& samples, std::int64_t start, const std::vector<double>& weights,
                       int fft_size);

/// Linear power, [frame][bin], for the STFT or the multitaper method.
std::vector<std::vector<double>> reference_power(const std::vector<float>& samples, const Analysis& analysis,
                                                 double rate_hz);

}  // namespace hopscope::test
