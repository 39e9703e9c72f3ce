#pragma once

#include <complex>
#include <vector>

#include "engine/dsp/dft.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

struct Band {
  double low_hz = 0;
  double high_hz = 0;

  double width_hz() const { return high_hz - low_hz; }
  double middle_hz() const { return (low_hz + high_hz) / 2; }
  Band within(const FrequencyAxis& axis) const { return {axis.clamp(low_hz), axis.clamp(high_hz)}; }
  bool empty() const { return high_hz <= low_hz; }
  bool operator==(const Band&) const = default;
};

/// Reads one band of a signal, without delay. The band passes unchanged; from a tenth of its width outside it, the
/// rest is 80 dB down. It filters the signal around a range too, so pieces join seamlessly.
class BandFilter {
 public:
  /// Every frequency f then becomes |f - shift_hz|, with no sum frequencies to alias.
  BandFilter(Signal signal, Band band, double shift_hz = 0);

  /// The length that read() is most efficient for.
  std::int64_t block_samples() const { return size_ - 2 * half_; }
  void read(Range range, float* out);

 private:
  Signal signal_;
  double shift_hz_;
  int half_;  ///< Taps on either side of the middle.
  int size_;
  RealDft dft_;
  std::vector<std::complex<double>> in_phase_;
  std::vector<std::complex<double>> quadrature_;
};

}  // namespace hopscope
