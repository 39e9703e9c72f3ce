#pragma once

#include "engine/base/range.hpp"

namespace hopscope {

/// Twiddle `index` of twisted_fft (butterflies.inl) is exp(-2 pi i turns), for any N.
template <class Number>
HOPSCOPE_HOST_DEVICE Number twiddle_turns(int index, Number shift) {
  if (index == 0) return shift / 2;
  const int quarter = index >= 8 ? 8 : (index >= 4 ? 4 : (index >= 2 ? 2 : 1));
  return (static_cast<Number>(index - quarter) + shift) / static_cast<Number>(4 * quarter);
}

}  // namespace hopscope
