#include "engine/listen/tuner.hpp"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include <liquid/liquid.h>  // After <complex>, whose type it then takes.

namespace hopscope {
namespace {

using Sample = std::complex<float>;

/// Without the checks for infinity that keep the library's product out of SIMD.
Sample times(Sample a, Sample b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// An odd number of them, with a gain of 1. Frequencies are in cycles per sample.
std::vector<float> low_pass_taps(double pass, double stop) {
  constexpr float attenuation_db = 86;
  if (pass + stop >= 1) return {1};
  std::vector<float> taps(estimate_req_filter_len(static_cast<float>(std::min(stop - pass, 0.49)), attenuation_db) |
                          1U);
  liquid_firdes_kaiser(taps.size(), static_cast<float>((pass + stop) / 2), attenuation_db, 0, taps.data());
  const auto sum = static_cast<float>(std::accumulate(taps.begin(), taps.end(), 0.0));
  for (float& tap : taps) tap /= sum;
  return taps;
}

/// Moves a frequency to the centre, filters, and keeps every so-manyth sample.
class TunerStage final : public Recording {
 public:
  TunerStage(const Signal& source, double center_hz, std::int64_t step, double pass_hz, double stop_hz)
      : Recording(FrequencyAxis::of_complex(source.rate_hz() / static_cast<double>(step), center_hz), 1),
        source_(source),
        step_(step),
        shift_((source.frequencies().center_hz - center_hz) / source.rate_hz()),
        filter_(nullptr, dotprod_crcf_destroy) {
    std::vector<float> taps = low_pass_taps(pass_hz / source.rate_hz(), stop_hz / source.rate_hz());
    reach_ = std::ssize(taps) / 2;
    filter_.reset(dotprod_crcf_create(taps.data(), taps.size()));

    std::vector<Range> gaps = source.recording->gaps()->all();
    for (Range& gap : gaps) gap = {ceil_div(gap.begin, step), ceil_div(gap.end, step)};
    add_gaps(std::move(gaps));
  }

  std::int64_t length() const override { return ceil_div(source_.length, step_); }

  void read(Range range, float* out) const override {
    // The samples under a block stay in the cache, and are many more than the filter's reach past its ends.
    const std::int64_t block = std::max<std::int64_t>(1 << 15, 32 * reach_) / step_ + 1;
    auto* next = reinterpret_cast<Sample*>(out);
    std::vector<Sample> samples;
    for (auto first = range.begin; first < range.end; first += block) {
      const Range own = range.within({first, first + block});
      const Range needed{own.begin * step_ - reach_, (own.end - 1) * step_ + reach_ + 1};
      samples.resize(needed.size());
      source_.read_values(needed, reinterpret_cast<float*>(samples.data()));
      if (shift_ != 0) shift_frequency(samples, needed.begin, shift_);
      for (std::int64_t n = 0; n < own.size(); ++n) dotprod_crcf_execute(filter_.get(), &samples[n * step_], next++);
    }
  }

 private:
  Signal source_;
  std::int64_t step_;
  double shift_;  ///< In cycles per sample.
  std::int64_t reach_ = 0;
  std::unique_ptr<dotprod_crcf_s, decltype(&dotprod_crcf_destroy)> filter_;
};

}  // namespace

void shift_frequency(std::span<Sample> samples, std::int64_t first_sample, double cycles_per_sample) {
  constexpr std::size_t block = 128;
  const auto tone_at = [&](std::int64_t sample) {
    const double turns = static_cast<double>(sample) * cycles_per_sample;
    return Sample(std::polar(1.0, 2 * std::numbers::pi * (turns - std::floor(turns))));
  };
  std::array<Sample, block> within_block;
  for (std::size_t n = 0; n < block; ++n) within_block[n] = tone_at(static_cast<std::int64_t>(n));

  for (std::size_t first = 0; first < samples.size(); first += block) {
    const Sample at_first = tone_at(first_sample + static_cast<std::int64_t>(first));
    const auto own = samples.subspan(first, std::min(block, samples.size() - first));
    for (std::size_t n = 0; n < own.size(); ++n) own[n] = times(own[n], times(at_first, within_block[n]));
  }
}

Signal tuned(const Signal& iq, Band band, double least_rate_hz) {
  band = band.within(iq.frequencies());
  const double width_hz = std::max(band.width_hz(), 1e-6 * iq.rate_hz());
  const double pass_hz = width_hz / 2;
  const double stop_hz = pass_hz + width_hz / 10;
  least_rate_hz = std::max(least_rate_hz, 1.25 * width_hz);
  const auto step_from = [&](const Signal& signal) {
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(signal.rate_hz() / least_rate_hz + 1e-9));
  };

  // A gentle filter is short, so those do most of the way. They need only keep the rest from folding into the band.
  constexpr std::int64_t last_step = 4;
  constexpr std::int64_t longest_step = 1024;
  Signal signal = iq;
  while (step_from(signal) >= 2 * last_step) {
    const std::int64_t step = std::min(step_from(signal) / last_step, longest_step);
    const double folds_from_hz = signal.rate_hz() / static_cast<double>(step) - stop_hz;
    signal = Signal::of(std::make_shared<TunerStage>(signal, band.middle_hz(), step, pass_hz, folds_from_hz));
  }
  return Signal::of(std::make_shared<TunerStage>(signal, band.middle_hz(), step_from(signal), pass_hz, stop_hz));
}

}  // namespace hopscope
