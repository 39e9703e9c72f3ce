#pragma once

#include <complex>

#include "engine/scan/backends.hpp"

namespace hopscope {

/// Throws UsageError otherwise.
void require_equal_rates(const Recording& a, const Recording& b);

/// Two signals that are compared. A and B, in this order, throughout.
struct SignalPair {
  Signal a;
  Signal b;

  /// Throws UsageError where their rates differ.
  static SignalPair of(Signal a, Signal b);
  /// The first two. Throws UsageError where there is only one.
  static SignalPair of_channels(const std::shared_ptr<const Recording>& recording);

  bool operator==(const SignalPair&) const = default;
};

/// Welch's estimate of how B follows from A, as SciPy's csd and welch give it without detrending.
struct Transfer {
  struct Bin {
    double power_a = 0;
    double power_b = 0;
    std::complex<double> cross;  ///< conj(A) B.

    // NaN where a signal that they depend on is silent.
    double gain_db() const;
    double phase_deg() const;
    double coherence() const;
  };

  std::vector<Bin> bins;
  double hz_per_bin = 0;

  /// From the whole frames that start at the first of these samples, and every hop after it. Those that meet a gap or
  /// an end of either signal are left out. Throws UsageError where that is all of them; and FileError or Cancelled.
  static Transfer of(const SignalPair& pair, const Analysis& analysis, SampleRange samples, const Backends& backends,
                     const std::stop_token& stop, const Progress& progress = {});
};

}  // namespace hopscope
