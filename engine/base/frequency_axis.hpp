#pragma once

#include <algorithm>
#include <cmath>

#include "engine/base/range.hpp"

namespace hopscope {

/// The multiples of a step from one frequency to another, both included.
inline Range steps_between(double low_hz, double high_hz, double step_hz) {
  constexpr double rounding = 1e-7;
  return {std::llround(std::ceil(low_hz / step_hz - rounding)),
          std::llround(std::floor(high_hz / step_hz + rounding)) + 1};
}

/// The frequencies that a signal can hold, and where the bins of an FFT lie among them. Bin 0 is at the lowest.
struct FrequencyAxis {
  double rate_hz = 0;
  double lowest_hz = 0;
  double highest_hz = 0;

  /// Real samples hold 0 Hz to half their rate.
  static constexpr FrequencyAxis of_real(double rate_hz) { return {rate_hz, 0, rate_hz / 2}; }

  double span_hz() const { return highest_hz - lowest_hz; }
  double clamp(double hz) const { return std::clamp(hz, lowest_hz, highest_hz); }
  /// Whether that band leaves none of the axis out.
  bool lies_within(double low_hz, double high_hz) const { return low_hz <= lowest_hz && high_hz >= highest_hz; }

  double hz_per_bin(int fft_size) const { return rate_hz / fft_size; }
  // Both take and give places between the bins too.
  double hz_of_bin(double bin, int fft_size) const { return lowest_hz + bin * rate_hz / fft_size; }
  double bin_at(double hz, int fft_size) const { return (hz - lowest_hz) * fft_size / rate_hz; }

  BinRange all_bins(int fft_size) const { return {0, std::llround(std::floor(span_hz() / rate_hz * fft_size)) + 1}; }
  /// Both ends are included. A band that is narrower than a bin may have none.
  BinRange bins_between(double low_hz, double high_hz, int fft_size) const {
    return all_bins(fft_size).within(steps_between(low_hz - lowest_hz, high_hz - lowest_hz, hz_per_bin(fft_size)));
  }
  /// The same, or where there are none the bin nearest to the band's lower end.
  BinRange bins_for(double low_hz, double high_hz, int fft_size) const {
    const BinRange inside = bins_between(low_hz, high_hz, fft_size);
    if (!inside.empty()) return inside;
    const auto nearest = std::min<std::int64_t>(std::llround(bin_at(low_hz, fft_size)), all_bins(fft_size).end - 1);
    return {nearest, nearest + 1};
  }

  bool operator==(const FrequencyAxis&) const = default;
};

}  // namespace hopscope
