#pragma once

#include "engine/cuda/kernels.hpp"
#include "engine/dsp/levels.hpp"

/// The last step for frames that are written one by one, which all FFT paths share.
namespace hopscope::cuda {

/// A power as it is, or in dB.
__device__ __forceinline__ float frame_value(float power, ColumnKind kind) {
  if (kind != ColumnKind::db) return power;
  constexpr float db_per_doubling = 3.01029995664F;
  float doublings = 0;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(doublings) : "f"(power));  // One instruction, and within 2 ulp.
  return power <= floor_power ? floor_db : db_per_doubling * doublings;
}

/// What a thread knows of its chunk. It serves any number of frames.
template <int Bins>
class ChunkOfBands {
 public:
  __device__ __forceinline__ ChunkOfBands(const DeviceBands& bank, int chunk, int chunk_count) {
    const int2 own = __ldg(reinterpret_cast<const int2*>(bank.chunks + chunk));
    chunk_ = {own.x, static_cast<unsigned>(own.y)};
#pragma unroll
    for (int quad = 0; quad < quads; ++quad)
      *reinterpret_cast<float4*>(rises_ + 4 * quad) = __ldg(bank.rises + chunk + quad * chunk_count);
  }

  /// Writes each piece's sum for the band that rises there, and for the one that falls.
  __device__ __forceinline__ void sum(const float (&powers)[Bins], float2* pieces) const {
    float2* next = pieces + chunk_.first_piece;
    float2 sums{0, 0};
#pragma unroll
    for (int bin = 0; bin < Bins; ++bin) {
      sums = {fmaf(powers[bin], rises_[bin], sums.x), fmaf(powers[bin], 1 - rises_[bin], sums.y)};
      if (bin == Bins - 1 || (chunk_.last_bins & 1U << bin) != 0) {
        *next++ = sums;
        sums = {0, 0};
      }
    }
  }

 private:
  static constexpr int quads = (Bins + 3) / 4;

  BandChunk chunk_;
  alignas(16) float rises_[4 * quads];
};

__device__ __forceinline__ BandPieces pieces_of(const DeviceBands& bank, int band) {
  const int4 own = __ldg(reinterpret_cast<const int4*>(bank.bands + band));
  return {own.x, own.y, own.z, __int_as_float(own.w)};
}

/// Some bands' values, from all the frame's pieces. Most have up to two on each slope, and all those load side by side.
template <int Count>
__device__ __forceinline__ void band_values(const BandPieces (&bands)[Count], const float2* pieces, ColumnKind kind,
                                            float (&out)[Count]) {
  const auto terms = [pieces](const BandPieces& band, int index) {
    const float rising = band.first + index < band.first_falling ? pieces[band.first + index].x : 0;
    return rising + (band.first_falling + index < band.end ? pieces[band.first_falling + index].y : 0);
  };
  int longest = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    out[i] = terms(bands[i], 0) + terms(bands[i], 1);
    longest = max(longest, max(bands[i].first_falling - bands[i].first, bands[i].end - bands[i].first_falling));
  }
#pragma unroll 1
  for (int index = 2; index < longest; ++index) {
#pragma unroll
    for (int i = 0; i < Count; ++i) out[i] += terms(bands[i], index);
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) out[i] = frame_value(bands[i].gain * out[i], kind);
}

}  // namespace hopscope::cuda
