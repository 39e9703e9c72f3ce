#pragma once

#include "engine/cross/transfer.hpp"

namespace hopscope {

/// The delay and the gain with which A comes nearest to B, by least squares.
struct Alignment {
  double delay_samples = 0;  ///< Positive where B is later.
  double gain = 1;           ///< Negative where B is inverted.
  /// What is then left of B, against B, where both were recorded. Offsets do not count.
  double residual_db = 0;

  /// Judged on these samples of A. Nothing where the two have no sound in common. Throws UsageError for silence; and
  /// FileError or Cancelled.
  static std::optional<Alignment> of(const SignalPair& pair, SampleRange samples, const Backends& backends,
                                     const std::stop_token& stop, const Progress& progress = {});

  /// Where these samples of A lie in B.
  SampleRange in_b(SampleRange of_a) const {
    return {of_a.begin + std::llround(delay_samples), of_a.end + std::llround(delay_samples)};
  }
  double gain_db() const { return 20 * std::log10(std::abs(gain)); }
  /// "B is 1.25 ms (60.00 samples) later, 3.00 dB louder and inverted. What is left lies 42.0 dB below B."
  std::string sentence(double rate_hz) const;

  bool operator==(const Alignment&) const = default;
};

/// For where Alignment::of finds nothing.
constexpr const char* nothing_in_common = "A and B have no sound in common, so there is no delay between them.";

/// The pair with A moved by the delay alone, and as long as B.
SignalPair without_delay(const SignalPair& pair, double delay_samples);

}  // namespace hopscope
