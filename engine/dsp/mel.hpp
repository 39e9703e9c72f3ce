#pragma once

#include <optional>

#include "engine/dsp/filter_bank.hpp"

namespace hopscope {

struct MelBands {
  static constexpr int max_count = 4096;

  double rate_hz = 0;
  int count = 128;
  double low_hz = 0;
  std::optional<double> high_hz = std::nullopt;  ///< By default half the rate.

  /// Triangles of unit area, evenly spaced on Slaney's mel scale (Auditory
  /// Toolbox, 1998). Each reaches to the peaks of its neighbours. Throws
  /// UsageError.
  FilterBank filters(int fft_size) const;
};

}  // namespace hopscope
