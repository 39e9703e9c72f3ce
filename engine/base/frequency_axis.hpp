#pragma once

#include <algorithm>
#include <cmath>

#include "engine/base/range.hpp"

namespace hopscope {

/// The multiples of a step from one frequency to another, both included.
inline Range steps_between(double low_hz, double high_hz, double step_hz) {
  constexpr double rounding = 1e-7;
  constexpr double most_steps = 1e18;
  const auto whole = [](double steps) { return std::llround(std::min(std::max(steps, -most_steps), +most_steps)); };
  return {whole(std::ceil(low_hz / step_hz - rounding)), whole(std::floor(high_hz / step_hz + rounding)) + 1};
}

/// The frequencies that a signal can hold, and where the bins of an FFT lie among them. Bin 0 is the lowest.
struct FrequencyAxis {
  double rate_hz = 0;
  double lowest_hz = 0;
  double highest_hz = 0;
  bool is_complex = false;  ///< Each sample then has two values: I and Q.
  double center_hz = 0;     ///< What a constant signal stands for.

  /// Real samples hold 0 Hz to half their rate.
  static constexpr FrequencyAxis of_real(double rate_hz) { return {rate_hz, 0, rate_hz / 2}; }
  /// Complex ones hold half their rate on either side of the frequency that the receiver was tuned to.
  static constexpr FrequencyAxis of_complex(double rate_hz, double center_hz = 0) {
    return {rate_hz, center_hz - rate_hz / 2, center_hz + rate_hz / 2, true, center_hz};
  }
  constexpr FrequencyAxis at_rate(double other_hz) const {
    return is_complex ? of_complex(other_hz, center_hz) : of_real(other_hz);
  }

  int values_per_sample() const { return is_complex ? 2 : 1; }
  /// A tone's squared amplitude over its mean square.
  double crest_power() const { return is_complex ? 1 : 2; }
  double span_hz() const { return highest_hz - lowest_hz; }
  double clamp(double hz) const { return std::clamp(hz, lowest_hz, highest_hz); }
  /// Whether that band leaves none of the axis out.
  bool lies_within(double low_hz, double high_hz) const { return low_hz <= lowest_hz && high_hz >= highest_hz; }

  /// Whether that band has any of it.
  bool meets(double low_hz, double high_hz) const { return low_hz < highest_hz && high_hz > lowest_hz; }

  double hz_per_bin(int fft_size) const { return rate_hz / fft_size; }
  int bins(int fft_size) const { return is_complex ? fft_size : fft_size / 2 + 1; }
  int center_bin(int fft_size) const { return is_complex ? fft_size / 2 : 0; }
  // Both take and give places between the bins too.
  double hz_of_bin(double bin, int fft_size) const {
    return center_hz + (bin - center_bin(fft_size)) * rate_hz / fft_size;
  }
  double bin_at(double hz, int fft_size) const { return (hz - center_hz) * fft_size / rate_hz + center_bin(fft_size); }

  BinRange all_bins(int fft_size) const { return {0, bins(fft_size)}; }
  /// Both ends are included. A band that is narrower than a bin may have none.
  BinRange bins_between(double low_hz, double high_hz, int fft_size) const {
    return all_bins(fft_size).within(steps_between(bin_at(low_hz, fft_size), bin_at(high_hz, fft_size), 1));
  }
  /// The same, or where there are none the bin nearest to the band's lower end.
  BinRange bins_for(double low_hz, double high_hz, int fft_size) const {
    const BinRange inside = bins_between(low_hz, high_hz, fft_size);
    if (!inside.empty()) return inside;
    const auto nearest = std::clamp<std::int64_t>(std::llround(bin_at(low_hz, fft_size)), 0, bins(fft_size) - 1);
    return {nearest, nearest + 1};
  }

  bool operator==(const FrequencyAxis&) const = default;
};

}  // namespace hopscope
