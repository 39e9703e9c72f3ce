#pragma once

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

}  // namespace hopscope::cuda
