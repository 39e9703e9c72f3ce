#include "engine/dsp/mel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/errors.hpp"
#include "engine/base/frequency_axis.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

// The scale is linear up to 1 kHz, which is 15 mel. Above that, 27 mel make a
// factor of 6.4.
constexpr double slaney_knee_hz = 1000;
constexpr double slaney_knee_mel = 15;
double mel_per_e_fold() { return 27 / std::log(6.4); }

double slaney_mel(double hz) {
  if (hz < slaney_knee_hz) return hz * slaney_knee_mel / slaney_knee_hz;
  return slaney_knee_mel + std::log(hz / slaney_knee_hz) * mel_per_e_fold();
}

double slaney_hz(double mel) {
  if (mel < slaney_knee_mel) return mel * slaney_knee_hz / slaney_knee_mel;
  return slaney_knee_hz * std::exp((mel - slaney_knee_mel) / mel_per_e_fold());
}

/// Written so that a NaN fails too.
void check_bands(const MelBands& bands, double top_hz) {
  if (!(bands.rate_hz > 0 && bands.rate_hz <= limits::max_rate_hz))
    throw UsageError({Setting{"rate"},
                      fmt::format(" must be above 0 and at most {} Hz, not {}.", limits::max_rate_hz, bands.rate_hz)});
  if (bands.count < 1 || bands.count > MelBands::max_count)
    throw UsageError(
        {Setting{"bands"}, fmt::format(" must be from 1 to {}, not {}.", MelBands::max_count, bands.count)});
  if (!(top_hz <= bands.rate_hz / 2))
    throw UsageError(
        {Setting{"high-hz"}, fmt::format(" must not pass half the rate, which is {} Hz.", bands.rate_hz / 2)});
  if (!(bands.low_hz >= 0 && bands.low_hz < top_hz))
    throw UsageError({Setting{"low-hz"}, fmt::format(" must be from 0 to below {} Hz, not {}.", top_hz, bands.low_hz)});
}

}  // namespace

FilterBank MelBands::filters(int fft_size) const {
  const double top_hz = high_hz.value_or(rate_hz / 2);
  check_bands(*this, top_hz);
  const FrequencyAxis axis = FrequencyAxis::of_real(rate_hz);
  const auto corner_hz = [&](int index) {
    return slaney_hz(std::lerp(slaney_mel(low_hz), slaney_mel(top_hz), index / (count + 1.0)));
  };

  const int bins = (fft_size + 1) / 2;
  FilterBank bank{.rises = std::vector<float>(bins)};
  const auto first_bin_above = [&](double hz) {
    return std::min(bins, static_cast<int>(axis.bin_at(hz, fft_size)) + 1);
  };
  for (int corner = 0; corner < count + 2; ++corner) bank.first_bins.push_back(first_bin_above(corner_hz(corner)));
  for (int slope = 0; slope <= count; ++slope) {
    const double from_hz = corner_hz(slope);
    const double span_hz = corner_hz(slope + 1) - from_hz;
    for (int bin = bank.first_bins[slope]; bin < bank.first_bins[slope + 1]; ++bin)
      bank.rises[bin] = static_cast<float>(std::clamp((axis.hz_of_bin(bin, fft_size) - from_hz) / span_hz, 0.0, 1.0));
  }
  for (int band = 0; band < count; ++band)
    bank.gains.push_back(static_cast<float>(2 / (corner_hz(band + 2) - corner_hz(band))));
  return bank;
}

}  // namespace hopscope
