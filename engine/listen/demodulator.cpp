#include "engine/listen/demodulator.hpp"

#include <algorithm>
#include <complex>

#include <liquid/liquid.h>  // After <complex>, whose type it then takes.

#include "engine/listen/tuner.hpp"
#include "engine/source/block_cache.hpp"

namespace hopscope {
namespace {

bool is_sideband(Demodulation way) { return way == Demodulation::usb || way == Demodulation::lsb; }

class Demodulator final : public Recording {
 public:
  /// `zero_hz` is the frequency that comes out as 0.
  Demodulator(Signal band, double source_rate_hz, Demodulation way, double zero_hz, double de_emphasis_s)
      : Recording(band.rate_hz(), 1),
        band_(std::move(band)),
        way_(way),
        center_hz_(band_.frequencies().center_hz - zero_hz),
        de_emphasis_s_(de_emphasis_s),
        block_samples_(std::clamp<std::int64_t>(std::llround(0x1p20 * rate_hz() / source_rate_hz), 256, 1 << 14)) {
    add_gaps(band_.recording->gaps()->all());
  }

  std::int64_t length() const override { return band_.length; }

  void read(Range range, float* out) const override {
    const auto copy = [&](const float* block, SampleRange held, SampleRange wanted) {
      out = std::copy_n(block + (wanted.begin - held.begin), wanted.size(), out);
    };
    blocks_.visit(
        range, block_samples_, length(), [this](SampleRange block) { return demodulate(block); }, copy);
  }

 private:
  std::vector<float> demodulate(SampleRange block) const {
    // What remembers earlier samples starts early enough to have settled.
    constexpr double settling_time_constants = 12;
    const std::int64_t lead = 1 + std::llround(settling_time_constants * de_emphasis_s_ * rate_hz());
    std::vector<std::complex<float>> samples(lead + block.size());
    band_.read_values({block.begin - lead, block.end}, reinterpret_cast<float*>(samples.data()));

    std::vector<float> values(samples.size());
    if (way_ == Demodulation::am) {
      std::ranges::transform(samples, values.begin(),
                             [](auto z) { return std::sqrt(z.real() * z.real() + z.imag() * z.imag()); });
    } else if (way_ == Demodulation::fm) {
      find_frequencies(samples, values);
    } else {
      shift_frequency(samples, block.begin - lead, center_hz_ / rate_hz());
      std::ranges::transform(samples, values.begin(), [](auto z) { return z.real(); });
    }
    if (de_emphasis_s_ > 0) de_emphasise(values);
    return {values.begin() + lead, values.end()};
  }

  void find_frequencies(std::vector<std::complex<float>>& samples, std::vector<float>& hz) const {
    const std::unique_ptr<freqdem_s, decltype(&freqdem_destroy)> in_cycles(freqdem_create(1), freqdem_destroy);
    freqdem_demodulate_block(in_cycles.get(), samples.data(), samples.size(), hz.data());
    for (float& value : hz) value = static_cast<float>(value * rate_hz() + center_hz_);
  }

  void de_emphasise(std::vector<float>& values) const {
    const auto kept = static_cast<float>(std::exp(-1 / (de_emphasis_s_ * rate_hz())));
    std::array forward{1 - kept, 0.0F};
    std::array feedback{1.0F, -kept};
    const std::unique_ptr<iirfilt_rrrf_s, decltype(&iirfilt_rrrf_destroy)> filter(
        iirfilt_rrrf_create(forward.data(), forward.size(), feedback.data(), feedback.size()), iirfilt_rrrf_destroy);
    iirfilt_rrrf_execute_block(filter.get(), values.data(), values.size(), values.data());
  }

  Signal band_;
  Demodulation way_;
  double center_hz_;  ///< Of the band, from the frequency that comes out as 0.
  double de_emphasis_s_;
  std::int64_t block_samples_;
  mutable BlockCache blocks_{std::size_t{1} << 20};  ///< A waveform reads a few samples at a time.
};

Signal demodulate_band(const Signal& iq, Band band, Demodulation way, double de_emphasis_s) {
  double zero_hz = band.middle_hz();
  band = band.within(iq.frequencies());
  double least_rate_hz = 0;
  if (is_sideband(way)) {
    // Real samples need twice the rate, and nobody hears more than this.
    constexpr double rate_per_width = 2.5;
    constexpr double widest_hz = 20'000;
    const double width_hz = std::min({band.width_hz(), widest_hz, iq.rate_hz() / rate_per_width});
    zero_hz = way == Demodulation::usb ? band.low_hz : band.high_hz;
    band = way == Demodulation::usb ? Band{zero_hz, zero_hz + width_hz} : Band{zero_hz - width_hz, zero_hz};
    least_rate_hz = rate_per_width * width_hz;
  } else {
    // An envelope has the differences of the band's frequencies, which reach its whole width.
    least_rate_hz = 2 * band.width_hz();
  }
  return Signal::of(
      std::make_shared<Demodulator>(tuned(iq, band, least_rate_hz), iq.rate_hz(), way, zero_hz, de_emphasis_s));
}

}  // namespace

Signal demodulated(const Signal& iq, Band band, Demodulation way) { return demodulate_band(iq, band, way, 0); }

Signal demodulated_for_hearing(const Signal& iq, Band band, Demodulation way) {
  constexpr double least_broadcast_hz = 100'000;
  constexpr double de_emphasis_s = 50e-6;
  const bool is_broadcast = way == Demodulation::fm && band.within(iq.frequencies()).width_hz() >= least_broadcast_hz;
  return demodulate_band(iq, band, way, is_broadcast ? de_emphasis_s : 0);
}

}  // namespace hopscope
