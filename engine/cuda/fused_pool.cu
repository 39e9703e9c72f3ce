// The STFT and the multitaper method in one kernel. Neither frames nor spectra reach memory: a team keeps the running
// maximum or sum of its bins in registers, and writes them once per piece of a column.

#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// Small sizes are bound by the first-level cache, which a taper in registers relieves. Larger ones gain more from
/// using those registers for further warps.
constexpr bool holds_taper(int fft_size, PoolKernel kernel) {
  return kernel != PoolKernel::many_tapers && fft_size <= (kernel == PoolKernel::sliding ? 512 : 256);
}

/// Threads per multiprocessor to leave registers for.
constexpr int resident_threads(int fft_size, PoolKernel kernel) {
  if (samples_per_thread(fft_size) == 64) return fft_size <= 2048 && kernel == PoolKernel::any_hop ? 384 : 256;
  return samples_per_thread(fft_size) == 32 && holds_taper(fft_size, kernel) ? 384 : 512;
}

/// Writes what a team has pooled of the column at `place`, and overwrites `pooled`.
template <class Fft>
__device__ __forceinline__ void write_piece(float (&pooled)[Fft::results], int place, const Tile& tile,
                                            const Shares& shares, const PoolTarget& target) {
  const auto [out, scale, continues] = Piece::at(place, tile, shares, target);
  const auto is_kept = [&](int i) { return Fft::holds(i) && Fft::bin(i) < target.values; };
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) pooled[i] *= Fft::at_edge(i) ? scale * target.edge_gain : scale;
  if (continues) {
#pragma unroll
    for (int i = 0; i < Fft::results; ++i)
      pooled[i] = combine(is_kept(i) ? out[Fft::bin(i)] : 0, pooled[i], target.mean);
  }
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    if (is_kept(i)) out[Fft::bin(i)] = pooled[i];
  }
}

/// Pools the reader's frame, and moves on to the next.
template <PoolKernel Kind, class Fft, class Reader>
__device__ __forceinline__ void pool_frame(const Fft& fft, const FrameSource& source, Reader& reader, bool mean,
                                           float (&pooled)[Fft::results]) {
  constexpr bool many_tapers = Kind == PoolKernel::many_tapers;
  const auto advance_if = [&](bool now) {
    if (now) reader.advance(source.samples, static_cast<int>(source.frames.hop));
  };
  float power[Fft::results] = {};
#pragma unroll 1
  for (int taper = 0; taper < (many_tapers ? source.taper_count : 1); ++taper) {
    float frame[Fft::radix];
    reader.read(source.samples, frame);
    Complex spectrum[Fft::results];
    fft.run(frame, source.tapers + taper * Fft::threads * Fft::radix, spectrum, [&] { advance_if(!many_tapers); });
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) {
      const Complex x = spectrum[i];
      power[i] = fmaf(x.re, x.re, many_tapers ? fmaf(x.im, x.im, power[i]) : x.im * x.im);
    }
  }
  advance_if(many_tapers);
  if (mean) {
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) pooled[i] += power[i];
  } else {
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) pooled[i] = fmaxf(pooled[i], power[i]);
  }
}

/// A team goes through its share piece by piece, a piece being what lies in one column. Teams in one warp keep in
/// step: all pause when one ends a piece, and those that have finished transform frames that nobody writes.
template <int N, PoolKernel Kind>
__global__ void __launch_bounds__(TeamFft<N>::block_threads, resident_threads(N, Kind) / TeamFft<N>::block_threads)
    pool_kernel(const FrameSource source, const Tile tile, const Shares shares, const PoolTarget target) {
  using Fft = TeamFft<N, holds_taper(N, Kind)>;
  constexpr bool slides = Kind == PoolKernel::sliding;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared, source.tapers);
  const int passes = slides ? N / 4 / static_cast<int>(source.frames.hop) : 1;
  const int share = min(blockIdx.x * Fft::block_teams + Fft::team(), shares.count);
  const int end = min((share + 1) * shares.frames, static_cast<int>(tile.columns.size()) * shares.pitch);

  FrameReader<Fft::threads, Fft::radix, slides> reader{};
  float pooled[Fft::results] = {};
  int pass = 0;
  int left = 0;  // Frames of this pass over the piece; negative once the share is done.
  for (int place = share * shares.frames; Fft::any(place < end);) {
    if (left == 0 && place >= end) left = -1;
    if (left == 0 || Fft::alone) {
      const Range frames = tile.frames(place / shares.pitch);
      const std::int64_t first = frames.begin + place % shares.pitch;
      left = (static_cast<int>(frames.within({first + pass, first + (end - place)}).size()) + passes - 1) / passes;
      reader.begin(source.samples, source.frames.start(first + pass));
    }
    for (; !Fft::any(left == 0); --left) pool_frame<Kind>(fft, source, reader, target.mean, pooled);
    if (left == 0 && (!slides || ++pass == passes)) {
      write_piece<Fft>(pooled, place, tile, shares, target);
#pragma unroll
      for (float& power : pooled) power = 0;
      pass = 0;
      place += shares.pitch - place % shares.pitch;
    }
  }
}

__global__ void join_kernel(const Shares shares, const PoolTarget target) {
  const int value = blockIdx.y * blockDim.x + threadIdx.x;
  const int column = blockIdx.x;
  const int first = column * shares.pitch / shares.frames + 1;
  const int last = ((column + 1) * shares.pitch - 1) / shares.frames;
  if (value >= target.values || first > last) return;
  float& out = target.columns[std::int64_t{column} * target.values + value];
  float pooled = out;
#pragma unroll 8
  for (int share = first; share <= last; ++share) {
    pooled = combine(pooled, __ldg(shares.leftovers + std::int64_t{share} * target.values + value), target.mean);
  }
  out = pooled;
}

/// Calls action.operator()<N, Kind>() with the template arguments of a kernel.
template <class Action>
auto with_pool_kernel(int fft_size, PoolKernel kernel, Action action) {
  return with_fused_size(fft_size, [&](auto size) {
    constexpr int n = decltype(size)::value;
    if (kernel == PoolKernel::many_tapers) return action.template operator()<n, PoolKernel::many_tapers>();
    if (kernel == PoolKernel::sliding) return action.template operator()<n, PoolKernel::sliding>();
    return action.template operator()<n, PoolKernel::any_hop>();
  });
}

}  // namespace

int fused_taper_index(int fft_size, int n) { return taper_index(fft_size, n); }

int fused_pool_teams(int fft_size, PoolKernel kernel) {
  return with_pool_kernel(fft_size, kernel, [&]<int N, PoolKernel Kind>() {
    return TeamFft<N>::block_teams * resident_blocks<TeamFft<N>, pool_kernel<N, Kind>>();
  });
}

void fused_pool(PoolKernel kernel, const FrameSource& source, const Tile& tile, const Shares& shares,
                const PoolTarget& target, const Stream& stream) {
  with_pool_kernel(source.fft_size, kernel, [&]<int N, PoolKernel Kind>() {
    launch_teams<TeamFft<N>, pool_kernel<N, Kind>>(shares.count, stream, source, tile, shares, target);
  });
  join_shares(tile, shares, target, stream);
}

void join_shares(const Tile& tile, const Shares& shares, const PoolTarget& target, const Stream& stream) {
  if (!shares.splits_columns() || is_one_frame(target.kind)) return;
  constexpr int block = 256;
  join_kernel<<<dim3(tile.columns.size(), ceil_div(target.values, block)), block, 0, stream.get()>>>(shares, target);
  check_launch();
}

}  // namespace hopscope::cuda
