#include "engine/dsp/multires.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hopscope {
namespace {

constexpr int band_count = 5;
constexpr double blend_octaves = 1;
/// At 48 kHz the blends centre on 125 Hz, 500 Hz, 2 kHz and 8 kHz.
constexpr double lowest_border = 125.0 / 48000;

/// Rises smoothly from 0 to 1 across the blend around a border.
double above(double border, double frequency) {
  const double position = std::clamp(std::log2(frequency / border) / blend_octaves, -0.5, 0.5);
  return 0.5 + 0.5 * std::sin(std::numbers::pi * position);
}

}  // namespace

double MultiresBand::weight(double frequency) const {
  return (low > 0 ? above(low, frequency) : 1) - (high > 0 ? above(high, frequency) : 0);
}

int MultiresBand::bins() const {
  // An octave to spare covers pixel rows that reach past the blend.
  return high > 0 ? std::min(analysis.bins(), static_cast<int>(3 * high * analysis.fft_size()) + 2) : analysis.bins();
}

std::vector<MultiresBand> multires_bands(const Analysis& analysis, std::int64_t signal_length) {
  std::vector<MultiresBand> bands;
  for (int band = 0; band < band_count; ++band) {
    int size = analysis.size * 32 >> 2 * band;
    while (size > analysis.size && size > signal_length) size /= 2;
    Analysis plain = analysis.resized(size);
    plain.method = Method::stft;
    const double high = std::ldexp(lowest_border, 2 * band);
    bands.push_back({plain, band > 0 ? high / 4 : 0, band + 1 < band_count ? high : 0});
  }
  return bands;
}

}  // namespace hopscope
