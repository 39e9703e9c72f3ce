#pragma once

namespace hopscope {

/// Twiddle `index` of twisted_fft (butterflies.inl) is exp(-2 pi i turns), for any N.
inline double twiddle_turns(int index, double shift) {
  if (index == 0) return shift / 2;
  const int quarter = index >= 8 ? 8 : (index >= 4 ? 4 : (index >= 2 ? 2 : 1));
  return (index - quarter + shift) / (4 * quarter);
}

}  // namespace hopscope
