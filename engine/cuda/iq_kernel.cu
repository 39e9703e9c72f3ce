// The fused kernels for complex samples. As in fused_pool.cu, a team keeps what it pools in registers.

#include "engine/cuda/frame_values.cuh"
#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

template <int Size>
using IqFft = TeamFft<2 * Size, false, true>;

/// Threads per multiprocessor to leave registers for.
constexpr int resident_iq_threads(int fft_size, IqKernel kernel) {
  if (samples_per_thread(2 * fft_size) < 64) return 512;
  return kernel == IqKernel::plain && fft_size <= 1024 ? 384 : 256;
}

template <class Pair, int Threads, int Values>
__device__ __forceinline__ void read_pairs(const DeviceSamples& samples, std::int64_t index, float (&x)[Values]) {
  constexpr int count = Values / 2;
  const Pair* mine = static_cast<const Pair*>(samples.data) + index;
  asm("" : "+l"(mine));  // As in read_words.
  const auto keep = [&](int j, Pair pair) {
    x[2 * j] = word_of(pair.x);
    x[2 * j + 1] = word_of(pair.y);
  };
  if (index >= 0 && index < samples.held.size() - Threads * (count - 1)) {
#pragma unroll
    for (int j = 0; j < count; ++j) keep(j, __ldg(mine + j * Threads));
    return;
  }
  const Range inside = Range{-index, samples.held.size() - index}.within({0, Threads * count});
  const unsigned held = inside.size();
  const int skipped = inside.begin;
#pragma unroll
  for (int j = 0; j < count; ++j)
    keep(j, static_cast<unsigned>(j * Threads - skipped) < held ? __ldg(mine + j * Threads) : Pair{0, 0});
}

/// A frame's spectrum under one taper. It also asks for the samples that the next frame adds.
template <class Fft>
__device__ __forceinline__ void transform_iq(const Fft& fft, const DeviceSamples& samples, std::int64_t start, int hop,
                                             const float* taper, Complex (&spectrum)[Fft::results]) {
  constexpr int size = Fft::threads * Fft::rows;
  const std::int64_t index = index_of<Fft::threads>(samples, start);
  float x[Fft::radix];
  if (samples.is_int16) {
    read_pairs<short2, Fft::threads>(samples, index, x);
    convert_int16(x);
  } else {
    read_pairs<float2, Fft::threads>(samples, index, x);
  }

  fft.run(x, taper, spectrum, [&] {
    const int line_samples = 128 / samples.sample_bytes();
    const std::int64_t first_new = start - samples.held.begin + max(size, hop);
    for (int offset = Fft::thread() * line_samples; offset < min(size, hop); offset += Fft::threads * line_samples)
      prefetch_sample(samples, first_new + offset);
  });
}

template <class Fft>
__device__ __forceinline__ void write_iq_frame(const Complex (&spectrum)[Fft::results], float* out,
                                               const PoolTarget& target) {
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    if (target.kind == ColumnKind::complex) {
      const Complex value = Fft::true_value(spectrum[i], i);
      reinterpret_cast<float2*>(out)[Fft::bin(i)] = {value.re, value.im};
    } else {
      out[Fft::bin(i)] = frame_value(power_of(spectrum[i]), target.kind);
    }
  }
}

/// Also clears `pooled`.
template <class Fft>
__device__ __forceinline__ void write_iq_piece(float (&pooled)[Fft::results], const Piece& piece,
                                               const PoolTarget& target) {
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    float* const out = piece.out + Fft::bin(i);
    const float power = pooled[i] * piece.scale;
    if (Fft::bin(i) < target.values) *out = piece.continues ? combine(*out, power, target.mean) : power;
    pooled[i] = 0;
  }
}

/// Teams in one warp keep in step, so those that have finished transform frames that nobody writes.
template <int Size, IqKernel Kind>
__global__ void __launch_bounds__(IqFft<Size>::block_threads,
                                  resident_iq_threads(Size, Kind) / IqFft<Size>::block_threads)
    iq_kernel(const FrameSource source, const Tile tile, const Shares shares, const PoolTarget target) {
  using Fft = IqFft<Size>;
  constexpr bool is_general = Kind == IqKernel::general;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared);
  const int hop = static_cast<int>(source.frames.hop);
  const bool writes_frames = is_general && is_one_frame(target.kind);

  float pooled[Fft::results] = {};
  PieceWalk walk(min(blockIdx.x * Fft::block_teams + Fft::team(), shares.count), tile, shares);
  while (Fft::any(walk.has_piece())) {
    const Range frames = walk.has_piece() ? walk.frames() : Range();
    const DeviceSamples samples = source.samples.of_clip(writes_frames ? tile.columns.begin + walk.column() : 0);
    std::int64_t start = source.frames.start(frames.begin);
    for (int left = static_cast<int>(frames.size()); Fft::any(left > 0); --left, start += hop) {
      if (!Fft::alone && left <= 0) start = samples.held.end;  // Zeros change nothing that is pooled.
      Complex spectrum[Fft::results];
      float power[Fft::results] = {};
#pragma unroll 1
      for (int taper = 0; taper < (is_general ? source.taper_count : 1); ++taper) {
        transform_iq(fft, samples, start, hop, source.tapers + taper * Size, spectrum);
        if (writes_frames && left > 0) {
          const std::int64_t frame = frames.end - left - tile.frames(walk.column()).begin;
          write_iq_frame<Fft>(spectrum, target.place_of(tile, walk.column(), frame), target);
        }
#pragma unroll
        for (int i = 0; i < Fft::results; ++i)
          power[i] = is_general ? power[i] + power_of(spectrum[i]) : power_of(spectrum[i]);
      }
      if (target.mean) {
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) pooled[i] += power[i];
      } else {
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) pooled[i] = fmaxf(pooled[i], power[i]);
      }
    }
    if (!walk.has_piece()) continue;
    if (!writes_frames) write_iq_piece<Fft>(pooled, walk.piece(target), target);
    walk.advance();
  }
}

/// Calls action.operator()<Size, Kind>() with the template arguments of a kernel.
template <class Action>
auto with_iq_kernel(int fft_size, IqKernel kernel, Action action) {
  return with_fused_size<2 * smallest_fused_size>(2 * fft_size, [&](auto values) {
    constexpr int size = decltype(values)::value / 2;
    if (kernel == IqKernel::plain) return action.template operator()<size, IqKernel::plain>();
    return action.template operator()<size, IqKernel::general>();
  });
}

}  // namespace

int fused_iq_taper_index(int fft_size, int n) { return taper_index(2 * fft_size, n); }

int fused_iq_teams(int fft_size, IqKernel kernel) {
  return with_iq_kernel(fft_size, kernel, [&]<int Size, IqKernel Kind>() {
    return IqFft<Size>::block_teams * resident_blocks<IqFft<Size>, iq_kernel<Size, Kind>>();
  });
}

void fused_iq(IqKernel kernel, const FrameSource& source, const Tile& tile, const Shares& shares,
              const PoolTarget& target, const Stream& stream) {
  with_iq_kernel(source.fft_size, kernel, [&]<int Size, IqKernel Kind>() {
    launch_teams<IqFft<Size>, iq_kernel<Size, Kind>>(shares.count, stream, source, tile, shares, target);
  });
  join_shares(tile, shares, target, stream);
}

}  // namespace hopscope::cuda
