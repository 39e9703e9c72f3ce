#include "tests/support/reference.hpp"

#include <numbers>

#include "engine/dsp/slepian.hpp"

namespace hopscope::test {
namespace {

/// Halves the length while it is even, and then sums directly. `roots` are the full length's roots of unity.
void dft(const double* x, std::size_t length, std::size_t stride, const Spectrum& roots, std::complex<double>* out) {
  if (length % 2 == 1) {
    for (std::size_t k = 0; k < length; ++k) {
      for (std::size_t n = 0; n < length; ++n) out[k] += x[n * stride] * roots[n * k % length * stride];
    }
    return;
  }
  const auto half = length / 2;
  dft(x, half, 2 * stride, roots, out);
  dft(x + stride, half, 2 * stride, roots, out + half);
  for (std::size_t k = 0; k < half; ++k) {
    const auto odd = roots[k * stride] * out[half + k];
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

}  // namespace

Spectrum reference_dft(const std::vector<float>& samples, std::int64_t start, const std::vector<double>& weights,
                       int fft_size) {
  static Spectrum roots;
  if (std::ssize(roots) != fft_size) {
    roots.resize(fft_size);
    for (int k = 0; k < fft_size; ++k) roots[k] = std::polar(1.0, -2 * std::numbers::pi * k / fft_size);
  }
  std::vector<double> frame(fft_size);
  for (std::int64_t n = 0; n < std::ssize(weights); ++n) {
    if (start + n >= 0 && start + n < std::ssize(samples)) frame[n] = samples[start + n] * weights[n];
  }
  Spectrum spectrum(fft_size);
  dft(frame.data(), fft_size, 1, roots, spectrum.data());
  spectrum.resize(fft_size / 2 + 1);
  return spectrum;
}

std::vector<std::vector<double>> reference_power(const std::vector<float>& samples, const Analysis& analysis,
                                                 double rate_hz) {
  const auto tapers = analysis.method == Method::multitaper
                          ? slepian_tapers(analysis.size, analysis.nw, static_cast<int>(2 * analysis.nw) - 1)
                          : std::vector<std::vector<double>>{make_window(analysis.window, analysis.size)};
  double squared_sums = 0;
  double energy = 0;
  for (const auto& taper : tapers) {
    double sum = 0;
    for (const double weight : taper) {
      sum += weight;
      energy += weight * weight;
    }
    squared_sums += sum * sum;
  }
  std::vector<std::vector<double>> frames;
  const std::int64_t last_at = std::ssize(samples) - (analysis.centered ? 0 : analysis.size);
  for (std::int64_t at = 0; at <= last_at; at += analysis.hop) {
    auto& power = frames.emplace_back(analysis.bins(FrequencyAxis::of_real(rate_hz)));
    for (const auto& taper : tapers) {
      const auto spectrum =
          reference_dft(samples, at - (analysis.centered ? analysis.size / 2 : 0), taper, analysis.fft_size());
      for (int bin = 0; bin < analysis.bins(FrequencyAxis::of_real(rate_hz)); ++bin) {
        const double sides = bin == 0 || 2 * bin == analysis.fft_size() ? 1 : 2;
        power[bin] += std::norm(spectrum[bin]) *
                      (analysis.unit == Unit::dbfs ? sides * sides / squared_sums : sides / (energy * rate_hz));
      }
    }
  }
  return frames;
}

}  // namespace hopscope::test
