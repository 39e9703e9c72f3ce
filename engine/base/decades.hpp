#pragma once

#include <cmath>

namespace hopscope {

/// For a whole exponent, the same number as its decimals spell. On Windows std::pow misses that below 1.
inline double power_of_ten(double exponent) {
  return exponent < 0 ? 1 / std::pow(10, -exponent) : std::pow(10, exponent);
}

}  // namespace hopscope
