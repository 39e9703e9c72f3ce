// The kernels before and after cuFFT, for the sizes that have no fused kernel.

#include "engine/cuda/batch_spectrum.cuh"
#include "engine/cuda/frame_values.cuh"

namespace hopscope::cuda {
namespace {

constexpr int window_warps = 8;
constexpr int window_points = 1024;  ///< For each warp.
constexpr int most_slices = 16;

/// A warp for each piece of a frame, so that finding the frame costs little beside copying it.
template <class Sample>
__global__ void window_kernel(const FrameSource source, const Tile tile, int items, float2* __restrict__ batch) {
  const int item = blockIdx.x * window_warps + threadIdx.y;
  const int span = static_cast<int>(tile.span);
  const int frame_index = item / source.taper_count;
  const Range frames = tile.frames(frame_index / span);
  const std::int64_t frame = frames.begin + frame_index % span;
  if (item >= items || frame >= frames.end) return;
  const std::int64_t start = source.frames.start(frame);
  const Range inside = Range{start, start + source.frames.size}.within(source.samples.held);
  const unsigned count = inside.size();
  const void* const clip = source.samples.of_clip(tile.columns.begin + frame_index / span).data;
  const bool is_complex = source.samples.is_complex;
  const Sample* samples = static_cast<const Sample*>(clip) + (start - source.samples.held.begin) * (is_complex ? 2 : 1);
  const float* taper = source.tapers + std::int64_t{item % source.taper_count} * source.fft_size;
  const int points = complex_points(source.fft_size, is_complex);
  const bool packed = points != source.fft_size;
  const int first = blockIdx.y * window_points + threadIdx.x;
  const int end = min(points, (blockIdx.y + 1) * window_points);
  float2* out = batch + std::int64_t{item} * points;
  if (packed && count == source.fft_size) {
    // Loads under way before the first store. They are marked as streaming, which leaves the cache to the batches.
    constexpr int depth = 5;
    for (int base = first; base < end; base += 32 * depth) {
      float2 x[depth];
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        const Sample* pair = samples + 2 * (base + 32 * i);
        if (base + 32 * i < end) x[i] = {static_cast<float>(__ldcs(pair)), static_cast<float>(__ldcs(pair + 1))};
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        if (base + 32 * i >= end) break;
        const float2 weights = __ldg(reinterpret_cast<const float2*>(taper) + base + 32 * i);
        out[base + 32 * i] = {x[i].x * weights.x, x[i].y * weights.y};
      }
    }
    return;
  }
  const int skipped = count > 0 ? inside.begin - start : 0;
  const auto weighted = [&](int n, int value) {
    return static_cast<unsigned>(n - skipped) < count ? static_cast<float>(__ldg(samples + value)) * __ldg(taper + n)
                                                      : 0.0F;
  };
#pragma unroll 4
  for (int point = first; point < end; point += 32) {
    const int re = packed || is_complex ? 2 * point : point;
    const int im = re + 1;
    out[point] = {weighted(is_complex ? point : re, re),
                  packed || is_complex ? weighted(is_complex ? point : im, im) : 0};
  }
}

/// Threads along x take pairs of bins. Along y they share out a column's frames, and then combine in a fixed order.
template <bool ManyTapers>
__global__ void pool_kernel(int fft_size, bool is_complex, int taper_count, const Tile tile,
                            const float2* __restrict__ batch, const PoolTarget target) {
  extern __shared__ float2 slices[];
  const int bin = blockIdx.y * blockDim.x + threadIdx.x;
  const std::int64_t column = blockIdx.x;
  const BinPair pair(fft_size, is_complex, bin);
  const bool active = bin < BinPair::count(fft_size, is_complex);
  const int frames = active ? static_cast<int>(tile.frames(column).size()) : 0;
  const int tapers = ManyTapers ? taper_count : 1;
  float2 pooled{0, 0};
#pragma unroll 12
  for (int frame = threadIdx.y; frame < frames; frame += blockDim.y) {
    float2 power{0, 0};
    for (int taper = 0; taper < tapers; ++taper) {
      float2 own;
      float2 other;
      pair.read(batch, (column * tile.span + frame) * tapers + taper, own, other);
      power.x += own.x * own.x + own.y * own.y;
      power.y += other.x * other.x + other.y * other.y;
    }
    pooled = {combine(pooled.x, power.x, target.mean), combine(pooled.y, power.y, target.mean)};
  }
  slices[threadIdx.y * blockDim.x + threadIdx.x] = pooled;
  __syncthreads();
  if (threadIdx.y > 0 || !active) return;
  for (int slice = 1; slice < blockDim.y; ++slice) {
    const float2 more = slices[slice * blockDim.x + threadIdx.x];
    pooled = {combine(pooled.x, more.x, target.mean), combine(pooled.y, more.y, target.mean)};
  }
  const float count = target.mean ? static_cast<float>(tile.grid.frames(tile.columns.begin + column).size()) : 1;
  const float scale = (bin == 0 ? target.edge_gain : 1) / fmaxf(count, 1);
  const auto write = [&](int value, float power) {
    if (value < 0 || value >= target.values) return;
    float& out = target.columns[column * target.values + value];
    out = tile.skip > 0 ? combine(out, power * scale, target.mean) : power * scale;
  };
  write(bin, pooled.x);
  write(pair.partner(), pooled.y);
}

/// A thread for each pair of bins of each frame.
__global__ void unpack_kernel(int fft_size, bool is_complex, const Tile tile, const float2* __restrict__ batch,
                              const PoolTarget target) {
  const int bin = blockIdx.y * blockDim.x + threadIdx.x;
  if (bin >= BinPair::count(fft_size, is_complex)) return;

  const BinPair pair(fft_size, is_complex, bin);
  float2 own;
  float2 partner;
  pair.read(batch, blockIdx.x, own, partner);
  const int span = static_cast<int>(tile.span);
  float* const out = target.place_of(tile, blockIdx.x / span, blockIdx.x % span);
  const auto write = [&](int place, float2 x) {
    if (target.kind == ColumnKind::complex) {
      reinterpret_cast<float2*>(out)[place] = x;
    } else {
      out[place] = frame_value((x.x * x.x + x.y * x.y) * (bin == 0 ? target.edge_gain : 1), target.kind);
    }
  };
  write(bin, own);
  if (pair.partner() >= 0) write(pair.partner(), partner);
}

/// A block for each frame.
__global__ void band_kernel(int fft_size, const Tile tile, const float2* __restrict__ batch, float2* pieces,
                            const PoolTarget target) {
  const DeviceBands& bank = target.bank;
  pieces += std::int64_t{blockIdx.x} * bank.piece_count;
  for (int chunk = threadIdx.x; chunk < bank.chunk_count; chunk += blockDim.x) {
    float powers[usual_chunk_bins];
#pragma unroll
    for (int place = 0; place < usual_chunk_bins; ++place) {
      float2 own;
      float2 partner;
      BinPair(fft_size, false, min(chunk * usual_chunk_bins + place, (fft_size - 1) / 2))
          .read(batch, blockIdx.x, own, partner);
      powers[place] = own.x * own.x + own.y * own.y;
    }
    ChunkOfBands<usual_chunk_bins>(bank, chunk, bank.chunk_count).sum(powers, pieces);
  }
  __syncthreads();

  const int span = static_cast<int>(tile.span);
  float* const out = target.place_of(tile, blockIdx.x / span, blockIdx.x % span);
  for (int band = threadIdx.x; band < target.values; band += blockDim.x) {
    float value[1];
    band_values({pieces_of(bank, band)}, pieces, target.kind, value);
    out[band] = value[0];
  }
}

constexpr int frame_block_threads = 128;

}  // namespace

void unpack_batch(const FrameSource& source, const Tile& tile, const float2* batch, const PoolTarget& target,
                  const Stream& stream) {
  const dim3 grid(tile.columns.size() * tile.span,
                  ceil_div(BinPair::count(source.fft_size, source.samples.is_complex), frame_block_threads));
  unpack_kernel<<<grid, frame_block_threads, 0, stream.get()>>>(source.fft_size, source.samples.is_complex, tile, batch,
                                                                target);
  check_launch();
}

void sum_batch_bands(const FrameSource& source, const Tile& tile, const float2* batch, float2* pieces,
                     const PoolTarget& target, const Stream& stream) {
  band_kernel<<<tile.columns.size() * tile.span, frame_block_threads, 0, stream.get()>>>(source.fft_size, tile, batch,
                                                                                         pieces, target);
  check_launch();
}

void window_batch(const FrameSource& source, const Tile& tile, float2* batch, const Stream& stream) {
  const int items = static_cast<int>(tile.columns.size() * tile.span) * source.taper_count;
  const dim3 grid(ceil_div(items, window_warps),
                  ceil_div(complex_points(source.fft_size, source.samples.is_complex), window_points));
  const auto kernel = source.samples.is_int16 ? window_kernel<std::int16_t> : window_kernel<float>;
  kernel<<<grid, dim3(32, window_warps), 0, stream.get()>>>(source, tile, items, batch);
  check_launch();
}

void pool_batch(const FrameSource& source, const Tile& tile, const float2* batch, const PoolTarget& target,
                const Stream& stream) {
  int slices = 1;
  while (slices < most_slices && 8 * slices < tile.span) slices *= 2;
  const dim3 block(slices < 8 ? 256 / slices : 32, slices);
  const dim3 grid(tile.columns.size(), ceil_div(BinPair::count(source.fft_size, source.samples.is_complex), block.x));
  const auto kernel = source.taper_count > 1 ? pool_kernel<true> : pool_kernel<false>;
  kernel<<<grid, block, block.x * block.y * sizeof(float2), stream.get()>>>(source.fft_size, source.samples.is_complex,
                                                                            source.taper_count, tile, batch, target);
  check_launch();
}

}  // namespace hopscope::cuda
