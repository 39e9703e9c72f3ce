#pragma once

#include "engine/cuda/butterflies.cuh"

/// The GPU's form of twisted_fft (engine/dsp/butterflies.inl), for results whose phase does not matter.
///
/// A multiprocessor reads two registers for each instruction that it issues, so a multiply-add of three registers holds
/// it up. Here only the first level has twiddles in registers, and all others are constants within the instructions.
/// Counting the inputs from the middle makes those twiddles conjugate pairs, so half of them are enough.
namespace hopscope::cuda {

/// The twiddles of a centred FFT of this length are exp(-2 pi i turns), for the powers 1 to length / 2.
__device__ inline Complex centred_twiddle(int power, float shift, int length) {
  return unit(static_cast<float>(power) * shift / static_cast<float>(length));
}

template <int N, int K = 0>
__device__ __forceinline__ void join_halves(const Complex* even, const Complex* odd, Complex* out) {
  if constexpr (K < N / 2) {
    const Complex a = even[K];
    if constexpr (K == 0 || 4 * K == N) {
      const Complex b = rotated<N>(odd[K], K);
      out[K] = {a.re + b.re, a.im + b.im};
      out[K + N / 2] = {a.re - b.re, a.im - b.im};
    } else {
      constexpr float cosine = cosine_of_turns(1.0 * K / N);
      constexpr float sine = cosine_of_turns(0.25 - 1.0 * K / N);
      out[K] = add_product(a, {cosine, -sine}, odd[K]);
      out[K + N / 2] = {mul_sub(2, a.re, out[K].re), mul_sub(2, a.im, out[K].im)};
    }
    join_halves<N, K + 1>(even, odd, out);
  }
}

/// out[k] = exp(pi i shift) times the sum over n of x[n] exp(-2 pi i n (k + shift) / N).
/// The other template arguments are for its own use: the length and first input of a part.
template <int N, int Length = N, int First = 0>
__device__ __forceinline__ void centred_fft(const Complex* x, const Complex* twiddles, Complex* out) {
  if constexpr (Length == 2) {
    Complex late = x[First + N / 2];
    if constexpr (First > 0) late = product(late, twiddles[First - 1]);
    out[0] = add_product(late, conjugate(twiddles[N / 2 - First - 1]), x[First]);
    out[1] = {neg_mul_add(2, late.re, out[0].re), neg_mul_add(2, late.im, out[0].im)};
  } else {
    Complex even[Length / 2];
    Complex odd[Length / 2];
    centred_fft<N, Length / 2, First>(x, twiddles, even);
    centred_fft<N, Length / 2, First + N / Length>(x, twiddles, odd);
    join_halves<Length>(even, odd, out);
  }
}

/// The plain FFT of N complex samples, which lie in `values` as pairs, times their weights. The other template
/// arguments are as above.
template <int N, int Length = N, int First = 0>
__device__ __forceinline__ void weighted_fft(const float* values, const float* weights, Complex* out) {
  if constexpr (Length == 2) {
    constexpr int late = First + N / 2;
    const Complex early{values[2 * First] * weights[First], values[2 * First + 1] * weights[First]};
    out[0] = {mul_add(values[2 * late], weights[late], early.re),
              mul_add(values[2 * late + 1], weights[late], early.im)};
    out[1] = {neg_mul_add(values[2 * late], weights[late], early.re),
              neg_mul_add(values[2 * late + 1], weights[late], early.im)};
  } else {
    Complex even[Length / 2];
    Complex odd[Length / 2];
    weighted_fft<N, Length / 2, First>(values, weights, even);
    weighted_fft<N, Length / 2, First + N / Length>(values, weights, odd);
    join_halves<Length>(even, odd, out);
  }
}

/// For unpacking a real signal from centred FFTs: a bin's mirror image, with the same factor on its conjugate as the
/// bin has. Their shifts add up to 1 unless both are 0, so that takes only a sign.
__device__ __forceinline__ Complex aligned_mirror(float2 mirror, bool is_shifted) {
  return is_shifted ? Complex{-mirror.x, -mirror.y} : complex_of(mirror);
}

}  // namespace hopscope::cuda
