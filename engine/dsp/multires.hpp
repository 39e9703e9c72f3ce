#pragma once

#include <vector>

#include "engine/dsp/analysis.hpp"

namespace hopscope {

/// One of the multi-resolution method's STFTs, and the frequencies that it shows (in cycles per sample).
struct MultiresBand {
  Analysis analysis;
  double low = 0;   ///< Middle of the blend with the band below; 0 for the lowest band.
  double high = 0;  ///< Likewise above; 0 for the highest band.

  /// This band's share of the power. The shares add up to 1 everywhere, which keeps a tone's level.
  double weight(double frequency) const;
  /// How many of the lowest bins are needed.
  int bins() const;
};

/// Five bands two octaves apart, with windows from 32 times the size down to an eighth of it.
/// A band whose window would be far longer than the signal uses a shorter one.
std::vector<MultiresBand> multires_bands(const Analysis& analysis, std::int64_t signal_length);

}  // namespace hopscope
