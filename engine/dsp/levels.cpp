#include "engine/dsp/levels.hpp"

#include <algorithm>
#include <functional>

namespace hopscope {

LevelHistogram& LevelHistogram::operator+=(const LevelHistogram& other) {
  std::transform(counts.begin(), counts.end(), other.counts.begin(), counts.begin(), std::plus());
  return *this;
}

}  // namespace hopscope
