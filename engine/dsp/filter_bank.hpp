#pragma once

#include <vector>

#include "engine/base/range.hpp"

namespace hopscope {

/// Triangular bands of power, each of which reaches to the peaks of its neighbours. So a bin counts in two bands at
/// most.
///
/// The bins between two peaks are a slope. Band b rises over slope b and falls over slope b + 1. Nyquist is in none.
struct FilterBank {
  std::vector<int> first_bins;  ///< Of each slope, and then the end of the last.
  std::vector<float>
      rises;  ///< For each bin below Nyquist: its share in the band that rises there. The other has the rest.
  std::vector<float> gains;  ///< For each band.

  int bands() const { return static_cast<int>(gains.size()); }
  BinRange bins_of(int band) const { return {first_bins[band], first_bins[band + 2]}; }
  float weight(int band, int bin) const {
    return gains[band] * (bin < first_bins[band + 1] ? rises[bin] : 1 - rises[bin]);
  }
};

}  // namespace hopscope
