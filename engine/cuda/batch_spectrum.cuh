#pragma once

#include "engine/cuda/kernels.hpp"

namespace hopscope::cuda {

/// Reads one bin, and its partner on the far side of a quarter of the rate, from cuFFT's complex transforms. A bin of
/// complex samples has no partner.
class BinPair {
 public:
  __device__ BinPair(int fft_size, bool is_complex, int bin)
      : points_(complex_points(fft_size, is_complex)),
        packed_(points_ != fft_size),
        bin_(is_complex ? (bin + fft_size - fft_size / 2) % fft_size : bin) {
    sincospif(-static_cast<float>(bin) / static_cast<float>(points_), &twiddle_.y, &twiddle_.x);
  }

  /// How many pairs cover all bins.
  __host__ __device__ static int count(int fft_size, bool is_complex) {
    return is_complex ? fft_size : complex_points(fft_size, false) / 2 + 1;
  }
  /// The partner's bin, or -1 where there is none.
  __device__ int partner() const { return packed_ && 2 * bin_ != points_ ? points_ - bin_ : -1; }

  __device__ void read(const float2* batch, std::int64_t item, float2& own, float2& other) const {
    const float2* z = batch + item * points_;
    const float2 a = __ldcg(z + bin_);
    const float2 b = __ldcg(z + (bin_ == 0 ? 0 : points_ - bin_));
    const float2 even{(a.x + b.x) / 2, (a.y - b.y) / 2};
    const float2 odd{(a.y + b.y) / 2, (b.x - a.x) / 2};
    const float2 turned{twiddle_.x * odd.x - twiddle_.y * odd.y, twiddle_.x * odd.y + twiddle_.y * odd.x};
    own = packed_ ? float2{even.x + turned.x, even.y + turned.y} : a;
    other = {even.x - turned.x, turned.y - even.y};
  }

 private:
  int points_;
  bool packed_;
  int bin_;
  float2 twiddle_;
};

}  // namespace hopscope::cuda
