#include "engine/listen/band_filter.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "engine/dsp/window.hpp"

namespace hopscope {
namespace {
using std::numbers::pi;

constexpr double kaiser_beta = 8.5;
/// Taps x transition width in cycles per sample, for that window (Kaiser's formula, at 86 dB).
constexpr double taps_by_width = 5.5;

int half_taps(Band band, double rate_hz) {
  double transition_hz = (band.high_hz - band.low_hz) / 10;
  if (band.low_hz > 0) transition_hz = std::min(transition_hz, std::max(band.low_hz / 4, 5.0));
  return static_cast<int>(std::clamp(taps_by_width / 2 * rate_hz / std::max(transition_hz, 1e-3), 32.0, 131072.0));
}

}  // namespace

BandFilter::BandFilter(Signal signal, Band band, double shift_hz)
    : signal_(std::move(signal)),
      shift_hz_(shift_hz),
      half_(half_taps(band, signal_.rate_hz())),
      size_(static_cast<int>(std::bit_ceil(std::max(4U * half_ + 1, 8192U)))),
      dft_(size_) {
  const double margin = taps_by_width / (4 * half_);  // Puts the whole transition outside the band.
  const double low = std::max(0.0, band.low_hz / signal_.rate_hz() - margin);
  const double high = std::min(0.5, band.high_hz / signal_.rate_hz() + margin);
  auto cosines = make_window({WindowType::kaiser, kaiser_beta, true}, 2 * half_ + 1);
  auto sines = cosines;
  for (int n = -half_; n <= half_; ++n) {
    const double low_pass = 2 * (n == 0 ? high - low : std::sin(pi * (high - low) * n) / (pi * n)) / size_;
    cosines[n + half_] *= low_pass * std::cos(pi * (high + low) * n);
    sines[n + half_] *= low_pass * std::sin(pi * (high + low) * n);
  }
  for (const auto& [taps, response] : {std::pair{&cosines, &in_phase_}, {&sines, &quadrature_}}) {
    const auto spectrum = dft_.forward(*taps);
    response->assign(spectrum.begin(), spectrum.end());
  }
}

void BandFilter::read(Range range, float* out) {
  std::vector<float> samples(size_);
  for (auto at = range.begin; at < range.end; at += block_samples()) {
    const auto count = std::min(block_samples(), range.end - at);
    signal_.read({at - half_, at - half_ + size_}, samples.data());
    const auto transformed = dft_.forward(std::vector<double>(samples.begin(), samples.end()));
    const std::vector spectrum(transformed.begin(), transformed.end());
    const auto filtered = [&](std::vector<std::complex<double>> response) {
      std::transform(response.begin(), response.end(), spectrum.begin(), response.begin(), std::multiplies());
      const auto result = dft_.inverse(response).subspan(std::size_t{2} * half_, count);
      return std::vector(result.begin(), result.end());
    };
    auto band = filtered(in_phase_);
    if (shift_hz_ != 0) {
      const auto turned = filtered(quadrature_);
      for (std::int64_t n = 0; n < count; ++n) {
        const double angle = 2 * pi * std::fmod(shift_hz_ / signal_.rate_hz() * static_cast<double>(at + n), 1.0);
        band[n] = band[n] * std::cos(angle) + turned[n] * std::sin(angle);
      }
    }
    out = std::transform(band.begin(), band.end(), out, [](double value) { return static_cast<float>(value); });
  }
}

}  // namespace hopscope
