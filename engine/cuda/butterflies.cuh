#pragma once

#include <type_traits>
#include <utility>

/// The small FFTs, on one float in each thread.
namespace hopscope::cuda {

using Real = float;
__device__ __forceinline__ float splat(float value) { return value; }
__device__ __forceinline__ float negate(float value) { return -value; }
__device__ __forceinline__ float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
__device__ __forceinline__ float neg_mul_add(float a, float b, float c) { return fmaf(-a, b, c); }
__device__ __forceinline__ float mul_sub(float a, float b, float c) { return fmaf(a, b, -c); }

#define HOPSCOPE_FFT_INLINE __device__ __forceinline__
#define HOPSCOPE_FFT_UNROLL _Pragma("unroll")
#include "engine/dsp/butterflies.inl"
// It builds on the one above.
#include "engine/dsp/any_butterflies.inl"

__device__ __forceinline__ Complex complex_of(float2 value) { return {value.x, value.y}; }

__device__ __forceinline__ Complex conjugate(Complex value) { return {value.re, -value.im}; }

__device__ __forceinline__ float power_of(Complex value) { return fmaf(value.re, value.re, value.im * value.im); }

/// exp(-2 pi i turns)
__device__ inline Complex unit(float turns) {
  Complex w;
  sincospif(-2 * turns, &w.im, &w.re);
  return w;
}

/// A bin of a real signal, from that bin and its mirror image in the DFT of the signal's pairs.
__device__ __forceinline__ Complex unpacked(Complex own, Complex mirror, Complex twiddle) {
  const Complex twice =
      add_product({own.re + mirror.re, own.im - mirror.im}, twiddle, {own.im + mirror.im, mirror.re - own.re});
  return {0.5F * twice.re, 0.5F * twice.im};
}

__device__ __forceinline__ void weigh(float* four, float4 weights) {
  four[0] *= weights.x;
  four[1] *= weights.y;
  four[2] *= weights.z;
  four[3] *= weights.w;
}

/// Multiplies x[n] by w to the power of n.
template <int Radix>
__device__ __forceinline__ void twist(Complex (&x)[Radix], Complex w, Complex w4) {
  const Complex w2 = product(w, w);
  const Complex low[4] = {{1, 0}, w, w2, product(w2, w)};
  Complex high = w4;
#pragma unroll
  for (int n = 1; n < Radix; ++n) {
    if (n % 4 == 0 && n > 4) high = product(high, w4);
    x[n] = product(x[n], n < 4 ? low[n % 4] : (n % 4 == 0 ? high : product(high, low[n % 4])));
  }
}

/// Calls action(std::integral_constant<int, radix>), by bisection of a rising list.
template <int First = 0, int Count = -1, class Action, int... Radices>
__device__ __forceinline__ void with_radix(std::integer_sequence<int, Radices...> list, int radix, Action action) {
  constexpr int radices[] = {Radices...};
  constexpr int count = Count < 0 ? static_cast<int>(sizeof...(Radices)) : Count;
  constexpr int middle = radices[First + count / 2];
  if constexpr (count == 1) {
    action(std::integral_constant<int, middle>());
  } else if (radix < middle) {
    with_radix<First, count / 2>(list, radix, action);
  } else {
    with_radix<First + count / 2, count - count / 2>(list, radix, action);
  }
}

}  // namespace hopscope::cuda
