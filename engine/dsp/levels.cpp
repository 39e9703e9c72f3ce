#include "engine/dsp/levels.hpp"

#include <algorithm>
#include <numeric>

namespace hopscope {

LevelHistogram& LevelHistogram::operator+=(const LevelHistogram& other) {
  std::transform(counts.begin(), counts.end(), other.counts.begin(), counts.begin(), std::plus());
  return *this;
}

DbRange LevelHistogram::contrast() const {
  constexpr double background_share = 0.15;
  constexpr double narrowest_db = 30;
  constexpr double widest_db = 90;
  int peak = bins - 1;
  while (peak > 0 && counts[peak] == 0) --peak;
  if (peak == 0) return {};
  int background = 0;
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (double below = counts[0]; below < background_share * total;) below += counts[++background];
  const double high = 5 * std::ceil((peak + floor_db) / 5.0) + 0.0;  // Adding zero turns -0 into 0.
  return {std::clamp(5 * std::floor((background + floor_db) / 5.0), high - widest_db, high - narrowest_db), high};
}

}  // namespace hopscope
