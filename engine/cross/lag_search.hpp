#pragma once

#include "engine/cross/transfer.hpp"

namespace hopscope {

/// The longest delay that is found, to either side: 87 s at 48 kHz.
constexpr std::int64_t longest_lag_samples = 1 << 22;

/// By how many whole samples B may follow A.
struct Lags {
  std::int64_t best = 0;
  /// Of those that fit nearly as well, as all periods of a steady tone do.
  std::int64_t shortest = 0;
};

/// Judged from the few loudest excerpts of these samples of A. Throws UsageError past the limit on work; and FileError
/// or Cancelled.
Lags likely_lags(const SignalPair& pair, SampleRange samples, const Backends& backends, const std::stop_token& stop,
                 const Progress& progress);

}  // namespace hopscope
