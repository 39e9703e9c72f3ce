// The STFT and the multitaper method in one kernel. Neither frames nor spectra reach memory: a team keeps the running
// maximum or sum of its bins in registers, and writes them once per part of a column.

#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// Small sizes are bound by the first-level cache, which a taper in registers relieves. Larger ones gain more from
/// using those registers for further warps.
constexpr bool holds_taper(int fft_size, PoolKernel kernel) {
  return kernel != PoolKernel::many_tapers && fft_size <= (kernel == PoolKernel::quarter_hop ? 512 : 256);
}

/// Threads per multiprocessor to leave registers for.
constexpr int resident_threads(int fft_size, PoolKernel kernel) {
  if (samples_per_thread(fft_size) == 64) return fft_size <= 2048 && kernel == PoolKernel::any_hop ? 384 : 256;
  return samples_per_thread(fft_size) == 32 && holds_taper(fft_size, kernel) ? 384 : 512;
}

template <class Fft>
__device__ __forceinline__ void write_part(const float (&pooled)[Fft::results], float scale, int column, int unit,
                                           const Tile& tile, const Parts& parts, const PoolTarget& target) {
  const bool partial = parts.partial_sums != nullptr;
  float* out = (partial ? parts.partial_sums : target.columns) + std::int64_t{partial ? unit : column} * target.values;
  const bool alone = partial || (parts.count == 1 && tile.skip == 0);
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    if (!Fft::holds(i) || Fft::bin(i) >= target.values) continue;
    const float power = pooled[i] * (Fft::at_edge(i) ? scale * target.edge_gain : scale);
    if (alone) {
      out[Fft::bin(i)] = power;
    } else {  // Floats that are not negative have the order of their bits.
      atomicMax(reinterpret_cast<int*>(out + Fft::bin(i)), __float_as_int(power));
    }
  }
}

template <int N, PoolKernel Kind>
__global__ void __launch_bounds__(TeamFft<N>::block_threads, resident_threads(N, Kind) / TeamFft<N>::block_threads)
    pool_kernel(const FrameSource source, const Tile tile, const Parts parts, const PoolTarget target) {
  using Fft = TeamFft<N, holds_taper(N, Kind)>;
  constexpr bool slides = Kind == PoolKernel::quarter_hop;
  constexpr bool many_tapers = Kind == PoolKernel::many_tapers;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared, source.tapers);
  const int units = static_cast<int>(tile.columns.size()) * parts.count;
  const int hop = slides ? N / 4 : static_cast<int>(source.frames.hop);
  for (int unit = blockIdx.x * Fft::block_teams + Fft::team(); Fft::any(unit < units);
       unit += gridDim.x * Fft::block_teams) {
    const int column = unit / parts.count;
    const Range frames = tile.frames(column);
    const std::int64_t first = frames.begin + std::int64_t{unit % parts.count} * parts.frames;
    int left = unit < units ? static_cast<int>(frames.within({first, first + parts.frames}).size()) : 0;
    float pooled[Fft::results] = {};
    SlidingFrames<Fft::threads, Fft::radix> sliding;
    if constexpr (slides) sliding.begin(source.samples, source.frames.start(first));
    for (std::int64_t start = source.frames.start(first); Fft::any(left > 0); --left, start += hop) {
      prefetch_samples<Fft::threads>(source.samples, start + max(N, hop) + (slides ? hop : 0), min(N, hop));
      float power[Fft::results] = {};
#pragma unroll 1
      for (int taper = 0; taper < (many_tapers ? source.taper_count : 1); ++taper) {
        float frame[Fft::radix];
        if constexpr (slides) {
          sliding.next(source.samples, start, frame);
        } else {
          read_samples<Fft::threads>(source.samples, start, frame);
        }
        Complex spectrum[Fft::results];
        fft.run(frame, source.tapers + taper * N, spectrum);
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) {
          const Complex x = spectrum[i];
          power[i] = fmaf(x.re, x.re, many_tapers ? fmaf(x.im, x.im, power[i]) : x.im * x.im);
        }
      }
      if (left <= 0) continue;
      if (target.mean) {
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) pooled[i] += power[i];
      } else {
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) pooled[i] = fmaxf(pooled[i], power[i]);
      }
    }
    if (unit < units) {
      const float count = target.mean ? static_cast<float>(tile.grid.frames(tile.columns.begin + column).size()) : 1;
      write_part<Fft>(pooled, 1 / fmaxf(count, 1), column, unit, tile, parts, target);
    }
  }
}

__global__ void add_parts_kernel(const Parts parts, const PoolTarget target, bool continues) {
  const int value = blockIdx.y * blockDim.x + threadIdx.x;
  if (value >= target.values) return;
  const std::int64_t column = blockIdx.x;
  float& out = target.columns[column * target.values + value];
  float sum = continues ? out : 0;
  for (int part = 0; part < parts.count; ++part) {
    sum += parts.partial_sums[(column * parts.count + part) * target.values + value];
  }
  out = sum;
}

/// Calls action.operator()<N, Kind>() with the template arguments of a kernel.
template <class Action>
auto with_pool_kernel(int fft_size, PoolKernel kernel, Action action) {
  return with_fused_size(fft_size, [&](auto size) {
    constexpr int n = decltype(size)::value;
    if (kernel == PoolKernel::many_tapers) return action.template operator()<n, PoolKernel::many_tapers>();
    if (kernel == PoolKernel::quarter_hop) return action.template operator()<n, PoolKernel::quarter_hop>();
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

void fused_pool(const FrameSource& source, const Tile& tile, const Parts& parts, const PoolTarget& target,
                const Stream& stream) {
  const PoolKernel kernel = pool_kernel_for(source.fft_size, source.frames.hop, source.taper_count);
  with_pool_kernel(source.fft_size, kernel, [&]<int N, PoolKernel Kind>() {
    launch_teams<TeamFft<N>, pool_kernel<N, Kind>>(tile.columns.size() * parts.count, stream, source, tile, parts,
                                                   target);
  });
}

void add_parts(const Tile& tile, const Parts& parts, const PoolTarget& target, const Stream& stream) {
  constexpr int block = 128;
  const dim3 grid(tile.columns.size(), ceil_div(target.values, block));
  add_parts_kernel<<<grid, block, 0, stream.get()>>>(parts, target, tile.skip > 0);
  check_launch();
}

}  // namespace hopscope::cuda
