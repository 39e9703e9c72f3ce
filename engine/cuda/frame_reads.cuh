#pragma once

#include "engine/cuda/kernels.hpp"

/// How the Threads threads of a team read a frame: each takes the samples start + thread + Threads x j, straight from
/// memory and at any alignment. Samples that are not held are zero.
namespace hopscope::cuda {

/// A register's worth of a sample. An integer still needs convert_int16, and until then nothing waits for the load.
__device__ inline float word_of(float sample) { return sample; }
__device__ inline float word_of(std::int16_t sample) { return __int_as_float(sample); }

/// By way of the mantissa: conversion instructions run at a fraction of the rate of additions.
template <int Count>
__device__ __forceinline__ void convert_int16(float (&x)[Count]) {
#pragma unroll
  for (int j = 0; j < Count; ++j) x[j] = __int_as_float(0x4B400000 + __float_as_int(x[j])) - 12582912.0F;
}

template <class Sample, int Threads, int Count>
__device__ __forceinline__ void read_words(const DeviceSamples& samples, std::int64_t start, float (&x)[Count]) {
  const int thread = threadIdx.x % Threads;
  const std::int64_t offset = start - samples.held.begin;
  const Sample* mine = static_cast<const Sample*>(samples.data) + offset + thread;
  if (offset >= 0 && start + Threads * Count <= samples.held.end) {
#pragma unroll
    for (int j = 0; j < Count; ++j) x[j] = word_of(__ldg(mine + j * Threads));
  } else {
    const Range inside = Range{start, start + Threads * Count}.within(samples.held);
    const unsigned count = inside.size();
    const int skipped = count > 0 ? inside.begin - start : 0;
#pragma unroll
    for (int j = 0; j < Count; ++j) {
      const bool held = static_cast<unsigned>(thread + j * Threads - skipped) < count;
      x[j] = held ? word_of(__ldg(mine + j * Threads)) : 0;
    }
  }
}

template <int Threads, int Count>
__device__ __forceinline__ void read_samples(const DeviceSamples& samples, std::int64_t start, float (&x)[Count]) {
  if (samples.is_int16) {
    read_words<std::int16_t, Threads>(samples, start, x);
    convert_int16(x);
  } else {
    read_words<float, Threads>(samples, start, x);
  }
}

/// Asks for the samples [start, start + count) ahead of their use.
template <int Threads>
__device__ __forceinline__ void prefetch_samples(const DeviceSamples& samples, std::int64_t start, int count) {
  const int offset = threadIdx.x % Threads * (samples.is_int16 ? 64 : 32);
  if (offset < count && start >= samples.held.begin && start + offset < samples.held.end) {
    const auto* address =
        static_cast<const char*>(samples.data) + (start - samples.held.begin + offset) * (samples.is_int16 ? 2 : 4);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }
}

/// Reads evenly spaced frames in turn.
template <int Threads, int Count, bool QuarterHop>
class FrameReader {
 public:
  __device__ __forceinline__ void begin(const DeviceSamples& /*samples*/, std::int64_t start) { start_ = start; }
  __device__ __forceinline__ void read(const DeviceSamples& samples, float (&x)[Count]) const {
    read_samples<Threads>(samples, start_, x);
  }
  __device__ __forceinline__ void advance(const DeviceSamples& samples, int hop) {
    start_ += hop;
    prefetch_samples<Threads>(samples, start_ + max(Threads * Count, hop), min(Threads * Count, hop));
  }

 private:
  std::int64_t start_;
};

/// At the automatic hop, a thread keeps three quarters of each frame in its registers for the next, and the last
/// quarter loads while the frame before it is transformed. Each frame can be read only once.
template <int Threads, int Count>
class FrameReader<Threads, Count, true> {
 public:
  __device__ __forceinline__ void begin(const DeviceSamples& samples, std::int64_t start) {
    read_samples<Threads>(samples, start, kept_);
    unread_ = start + 3 * Threads * quarter;
    request_last_quarter(samples);
  }

  __device__ __forceinline__ void read(const DeviceSamples& samples, float (&x)[Count]) {
    if (samples.is_int16) convert_int16(last_quarter_);
#pragma unroll
    for (int j = 0; j < 3 * quarter; ++j) x[j] = kept_[j];
#pragma unroll
    for (int j = 0; j < quarter; ++j) x[3 * quarter + j] = last_quarter_[j];
#pragma unroll
    for (int j = 0; j < 3 * quarter; ++j) kept_[j] = x[quarter + j];
    request_last_quarter(samples);
  }

  __device__ __forceinline__ void advance(const DeviceSamples& /*samples*/, int /*hop*/) {}

 private:
  static constexpr int quarter = Count / 4;

  __device__ __forceinline__ void request_last_quarter(const DeviceSamples& samples) {
    if (samples.is_int16) {
      read_words<std::int16_t, Threads>(samples, unread_, last_quarter_);
    } else {
      read_words<float, Threads>(samples, unread_, last_quarter_);
    }
    unread_ += Threads * quarter;
  }

  std::int64_t unread_;
  float kept_[3 * quarter];
  float last_quarter_[quarter];
};

}  // namespace hopscope::cuda
