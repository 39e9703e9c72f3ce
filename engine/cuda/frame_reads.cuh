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

/// Asks the second-level cache for a sample's line. `index` counts from the first that is held, and may lie outside.
__device__ inline void prefetch_sample(const DeviceSamples& samples, std::int64_t index) {
  if (index < 0 || index >= samples.held.end - samples.held.begin) return;
  asm volatile(
      "prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(samples.data) + index * samples.sample_bytes()));
}

/// Asks for the samples that so many frames after `frame` add to it, a cache line to each thread.
__device__ __forceinline__ void prefetch_after(const FrameSource& source, const DeviceSamples& samples,
                                               std::int64_t frame, int frames, int thread) {
  const int offset = thread * (samples.is_int16 ? 64 : 32);
  const std::int64_t end = source.frames.start(frame) + source.fft_size - samples.held.begin;
  if (offset < frames * source.frames.hop) prefetch_sample(samples, end + offset);
}

/// Goes through a share piece by piece, a piece being what lies in one column.
class PieceWalk {
 public:
  __device__ PieceWalk(int share, const Tile& tile, const Shares& shares)
      : tile_(tile),
        shares_(shares),
        place_(share * shares.frames),
        end_(min(place_ + shares.frames, static_cast<int>(tile.columns.size()) * shares.pitch)) {}

  __device__ bool has_piece() const { return place_ < end_; }
  __device__ int column() const { return place_ / shares_.pitch; }
  __device__ void advance() { place_ += shares_.pitch - place_ % shares_.pitch; }
  __device__ Piece piece(const PoolTarget& target) const { return Piece::at(place_, tile_, shares_, target); }
  __device__ Range frames() const {
    const Range column = tile_.frames(place_ / shares_.pitch);
    const std::int64_t first = column.begin + place_ % shares_.pitch;
    return column.within({first, first + (end_ - place_)});
  }

 private:
  const Tile& tile_;
  const Shares& shares_;
  int place_;
  int end_;
};

/// This thread's first sample of the frame at `start`, counted from the first that is held.
template <int Threads>
__device__ std::int64_t index_of(const DeviceSamples& samples, std::int64_t start) {
  return start - samples.held.begin + threadIdx.x % Threads;
}

template <class Sample, int Threads, int Count>
__device__ __forceinline__ void read_words(const DeviceSamples& samples, std::int64_t index, float (&x)[Count]) {
  const Sample* mine = static_cast<const Sample*>(samples.data) + index;
  asm("" : "+l"(mine));  // Or the compiler keeps an address for each load, in registers that it does not have.
  if (index >= 0 && index < samples.held.end - samples.held.begin - Threads * (Count - 1)) {
#pragma unroll
    for (int j = 0; j < Count; ++j) x[j] = word_of(__ldg(mine + j * Threads));
  } else {
    const Range inside = Range{-index, samples.held.end - samples.held.begin - index}.within({0, Threads * Count});
    const unsigned count = inside.size();
    const int skipped = inside.begin;
#pragma unroll
    for (int j = 0; j < Count; ++j) {
      x[j] = static_cast<unsigned>(j * Threads - skipped) < count ? word_of(__ldg(mine + j * Threads)) : 0;
    }
  }
}

template <int Threads, int Count>
__device__ __forceinline__ void read_samples(const DeviceSamples& samples, std::int64_t index, float (&x)[Count]) {
  if (samples.is_int16) {
    read_words<std::int16_t, Threads>(samples, index, x);
    convert_int16(x);
  } else {
    read_words<float, Threads>(samples, index, x);
  }
}

/// Reads evenly spaced frames in turn.
template <int Threads, int Count, bool Slides>
class FrameReader {
 public:
  __device__ __forceinline__ void begin(const DeviceSamples& samples, std::int64_t start) {
    index_ = index_of<Threads>(samples, start);
  }
  __device__ __forceinline__ void read(const DeviceSamples& samples, float (&x)[Count]) const {
    read_samples<Threads>(samples, index_, x);
  }

  /// Also asks for the samples that the frame after will add, a cache line to each thread.
  __device__ __forceinline__ void advance(const DeviceSamples& samples, int hop) {
    index_ += hop;
    const int thread = threadIdx.x % Threads;
    const int offset = thread * (samples.is_int16 ? 64 : 32);
    const std::int64_t ahead = index_ + (max(Threads * Count, hop) + offset - thread);
    if (offset < min(Threads * Count, hop)) prefetch_sample(samples, ahead);
  }

 private:
  std::int64_t index_;
};

/// For frames a quarter of their length apart. A thread keeps three quarters of each frame in its registers for the
/// next, and the last quarter loads while the frame before it is transformed. Each frame can be read only once.
template <int Threads, int Count>
class FrameReader<Threads, Count, true> {
 public:
  __device__ __forceinline__ void begin(const DeviceSamples& samples, std::int64_t start) {
    unread_ = index_of<Threads>(samples, start);
    read_samples<Threads>(samples, unread_, kept_);
    unread_ += 3 * Threads * quarter;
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
  }

  __device__ __forceinline__ void advance(const DeviceSamples& samples, int /*hop*/) { request_last_quarter(samples); }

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
