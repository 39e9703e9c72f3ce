// The multi-resolution method blends five STFTs two octaves apart, with windows from 32 times the size in the bass
// down to an eighth of it at the top. Frequencies here are in cycles per sample.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/dsp/methods.hpp"

namespace hopscope {
namespace {

constexpr int band_count = 5;
constexpr int longest_size_factor = 32;
constexpr double blend_octaves = 1;
/// At 48 kHz the blends centre on 125 Hz, 500 Hz, 2 kHz and 8 kHz.
constexpr double lowest_border = 125.0 / 48000;

/// The middle of the blend between a band and the next one up.
double upper_border(int band) { return std::ldexp(lowest_border, 2 * band); }

/// The share of all bands above this one. It rises smoothly from 0 to 1 across the blend.
double share_above(int band, double frequency) {
  if (band < 0) return 1;
  if (band == band_count - 1) return 0;
  const double position = std::clamp(std::log2(frequency / upper_border(band)) / blend_octaves, -0.5, 0.5);
  return 0.5 + 0.5 * std::sin(std::numbers::pi * position);
}

int bins_needed(int band, const Analysis& analysis) {
  const int all_bins = analysis.bins(FrequencyAxis::of_real(1));
  if (band == band_count - 1) return all_bins;
  // The blend ends half an octave above the border. An octave to spare covers pixel rows that reach past it.
  constexpr double reach = 3;
  return std::min(all_bins, static_cast<int>(reach * upper_border(band) * analysis.fft_size()) + 2);
}

std::vector<BlendBand> multires_bands(const Analysis& analysis, std::int64_t signal_length) {
  std::vector<BlendBand> bands;
  for (int band = 0; band < band_count; ++band) {
    int size = (analysis.size * longest_size_factor) >> (2 * band);
    while (size > analysis.size && size > signal_length) size /= 2;  // Longer than the signal, it would show no more.

    const Analysis plain = analysis.resized(size).plain();
    const auto share = [band](double frequency) {
      return share_above(band - 1, frequency) - share_above(band, frequency);
    };
    bands.push_back({.analysis = plain, .bins = bins_needed(band, plain), .share = share});
  }
  return bands;
}

}  // namespace

MethodInfo multires_method() {
  return {.purpose = "fits the window to each octave", .has_frame_spectra = false, .bands = multires_bands};
}

}  // namespace hopscope
