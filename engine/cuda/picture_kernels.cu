// From pooled columns to a picture in dB, and into a texture.

#include "engine/cuda/kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int tile_side = 32;
constexpr int tile_threads_y = 8;
constexpr int row_threads = 256;

/// Columns are read along frequency and the picture is written along time, so a tile turns in shared memory.
__global__ void compose_kernel(const float* __restrict__ columns, int values, const std::int32_t* __restrict__ slots,
                               int slot_count, const RowBins* __restrict__ rows, int height, float* picture,
                               int width) {
  __shared__ float tile[tile_side][tile_side + 1];
  const int left = blockIdx.x * tile_side;
  const int top = blockIdx.y * tile_side;
  const RowBins row = top + threadIdx.x < height ? rows[top + threadIdx.x] : RowBins{};
  for (int i = threadIdx.y; i < tile_side; i += tile_threads_y) {
    const std::int64_t slot = left + i < slot_count ? slots[left + i] : -1;
    float power = 0;
    for (int bin = row.first; bin < row.end && slot >= 0; ++bin) power = fmaxf(power, columns[slot * values + bin]);
    tile[i][threadIdx.x] = row.weight * power;
  }
  __syncthreads();
  for (int i = threadIdx.y; i < tile_side; i += tile_threads_y) {
    if (top + i < height && left + threadIdx.x < slot_count) {
      picture[std::int64_t{top + i} * width + left + threadIdx.x] += tile[threadIdx.x][i];
    }
  }
}

/// The whole block counts the levels of a row for which `test` holds.
template <class Test>
__device__ int count_levels(const float* row, int width, Test test) {
  int count = 0;
  for (int first = 0; first < width; first += row_threads) {
    const int x = first + threadIdx.x;
    count += __syncthreads_count(x < width && test(row[x]));
  }
  return count;
}

/// Floats in the order of these unsigned numbers.
__device__ unsigned order_key(float value) { return __float_as_uint(value) ^ (signbit(value) ? ~0U : 1U << 31); }

/// Finds the median's key bit by bit. Each thread looks only at pixels that it wrote itself.
__device__ float row_median(const float* row, int width) {
  const int silent = count_levels(row, width, [](float db) { return db <= floor_db; });
  const int rank = silent + (width - silent) / 2;
  if (silent == width) return 0;
  unsigned key = 0;
  for (unsigned bit = 1U << 31; bit != 0; bit >>= 1) {
    if (count_levels(row, width, [&](float db) { return order_key(db) < (key | bit); }) <= rank) key |= bit;
  }
  return __uint_as_float(key ^ (key >> 31 != 0 ? 1U << 31 : ~0U));
}

__global__ void finish_kernel(float* picture, int width, bool subtract_median, std::uint32_t* histogram) {
  __shared__ std::uint32_t counts[LevelHistogram::bins];
  for (int bin = threadIdx.x; bin < LevelHistogram::bins; bin += row_threads) counts[bin] = 0;
  float* row = picture + std::int64_t{blockIdx.x} * width;
  for (int x = threadIdx.x; x < width; x += row_threads) row[x] = power_to_db(row[x]);
  __syncthreads();
  const float median = subtract_median ? row_median(row, width) : 0;
  for (int x = threadIdx.x; x < width; x += row_threads) {
    if (subtract_median) row[x] = above_background(row[x], median);
    atomicAdd(&counts[LevelHistogram::bin_of(row[x])], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < LevelHistogram::bins; bin += row_threads) {
    if (counts[bin] > 0) atomicAdd(&histogram[bin], counts[bin]);
  }
}

__global__ void surface_kernel(const float* __restrict__ picture, int width, int height, cudaSurfaceObject_t surface) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) surf2Dwrite(picture[std::int64_t{y} * width + x], surface, x * sizeof(float), y);
}

}  // namespace

void compose_picture(const float* columns, int values, const std::int32_t* slots, int slot_count, const RowBins* rows,
                     int height, float* picture, int width, const Stream& stream) {
  const dim3 grid(ceil_div(slot_count, tile_side), ceil_div(height, tile_side));
  compose_kernel<<<grid, dim3(tile_side, tile_threads_y), 0, stream.get()>>>(columns, values, slots, slot_count, rows,
                                                                             height, picture, width);
  check_launch();
}

void finish_picture(float* picture, int width, int height, bool subtract_median, std::uint32_t* histogram,
                    const Stream& stream) {
  finish_kernel<<<height, row_threads, 0, stream.get()>>>(picture, width, subtract_median, histogram);
  check_launch();
}

void write_surface(const float* picture, int width, int height, cudaSurfaceObject_t surface, const Stream& stream) {
  const dim3 block(tile_side, tile_threads_y);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  surface_kernel<<<grid, block, 0, stream.get()>>>(picture, width, height, surface);
  check_launch();
}

}  // namespace hopscope::cuda
