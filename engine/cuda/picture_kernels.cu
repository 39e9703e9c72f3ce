// From pooled columns to a picture in dB, and into a texture.

#include "engine/cuda/kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int tile_side = 32;
constexpr int tile_threads_y = 8;
constexpr int row_threads = 256;

__device__ float strongest(const DeviceComposeJob& job, const RowBins& row, const float* __restrict__ column) {
  float best = 0;
  for (int bin = row.first; bin < row.end; ++bin) {
    const bool lifts = job.lift.applies_to(bin, job.values);
    best = fmaxf(best, lifts ? job.lift.power(column[bin - 1], column[bin], column[bin + 1]) : column[bin]);
  }
  return best;
}

__device__ float interpolated(const DeviceComposeJob& job, const RowBins& row, const float* __restrict__ column) {
  const auto amplitude_at = [&](int place) {
    const int bin = max(0, min(job.ends.mirrored(row.first + place), job.values - 1));
    return sqrtf(column[bin] * job.ends.gain(bin));
  };
  float near[4] = {amplitude_at(0), amplitude_at(1), amplitude_at(2), amplitude_at(3)};
  int whole = 0;
  float best = 0;
  for (int point = 0; point < row.points; ++point) {
    const float place = row.place_of(point);
    if (static_cast<int>(place) > whole) {  // Points are at most half a bin apart, so by one.
      ++whole;
#pragma unroll
      for (int i = 0; i < 3; ++i) near[i] = near[i + 1];
      near[3] = amplitude_at(whole + 3);
    }
    const CubicWeights weights(place - static_cast<float>(whole));
    const float amplitude =
        weights.of[0] * near[0] + weights.of[1] * near[1] + weights.of[2] * near[2] + weights.of[3] * near[3];
    best = fmaxf(best, amplitude * amplitude);
  }
  return best;
}

__device__ float blend(float from, float to, float place) { return from + (to - from) * (place - floorf(place)); }

/// What a pixel gains from this power.
__device__ float share_of(float power, const DeviceComposeJob& job, int x, int y) {
  if (job.shares == nullptr) return power;
  const float cell = job.cell_of_pixel[x];
  const float band = job.band_of_row[y];
  const float* const low = job.shares + static_cast<int>(band) * job.cells + static_cast<int>(cell);
  const float* const high = low + job.cells;
  return (power_to_db(power) - floor_db) * blend(blend(low[0], low[1], cell), blend(high[0], high[1], cell), band);
}

/// Columns are read along frequency and the picture is written along time, so a tile turns in shared memory.
__global__ void compose_kernel(const DeviceComposeJob job, const float* __restrict__ columns, float* picture) {
  __shared__ float tile[tile_side][tile_side + 1];
  const int left = blockIdx.x * tile_side;
  const int top = blockIdx.y * tile_side;
  const RowBins row = top + threadIdx.x < job.height ? job.rows[top + threadIdx.x] : RowBins{};
  for (int i = threadIdx.y; i < tile_side; i += tile_threads_y) {
    const std::int64_t slot = left + i < job.slot_count ? job.slots[left + i] : -1;
    const float* const column = columns + slot * job.values;
    float power = 0;
    if (slot >= 0) power = row.points > 0 ? interpolated(job, row, column) : strongest(job, row, column);
    tile[i][threadIdx.x] = row.weight * power;
  }
  __syncthreads();
  const int x = left + threadIdx.x;
  for (int i = threadIdx.y; i < tile_side; i += tile_threads_y) {
    if (top + i < job.height && x < job.slot_count)
      picture[std::int64_t{top + i} * job.width + x] += share_of(tile[threadIdx.x][i], job, x, top + i);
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

/// A block counts in shared memory first. All its threads must call these.
__device__ void clear_counts(std::uint32_t* counts) {
  for (int bin = threadIdx.x; bin < LevelHistogram::bins; bin += row_threads) counts[bin] = 0;
  __syncthreads();
}
__device__ void add_counts(const std::uint32_t* counts, std::uint32_t* histogram) {
  __syncthreads();
  for (int bin = threadIdx.x; bin < LevelHistogram::bins; bin += row_threads) {
    if (counts[bin] > 0) atomicAdd(&histogram[bin], counts[bin]);
  }
}

__global__ void finish_kernel(const FinishJob job, float* picture, std::uint32_t* histogram, RowLevels* rows) {
  __shared__ std::uint32_t counts[LevelHistogram::bins];
  __shared__ int peak_bin;
  if (threadIdx.x == 0) peak_bin = 0;
  float* row = picture + std::int64_t{blockIdx.x} * job.width;
  for (int x = threadIdx.x; x < job.width; x += row_threads)
    row[x] = job.is_mapped ? row[x] + floor_db : power_to_db(row[x]);
  clear_counts(counts);

  const bool subtracts = job.background == Background::subtract;
  const float median = subtracts ? row_median(row, job.width) : 0;
  int own_peak_bin = 0;
  for (int x = threadIdx.x; x < job.width; x += row_threads) {
    if (subtracts) row[x] = above_background(row[x], median);
    const int bin = LevelHistogram::bin_of(row[x]);
    atomicAdd(&counts[bin], 1);
    if (x >= job.inner_pixels.begin && x < job.inner_pixels.end) own_peak_bin = max(own_peak_bin, bin);
  }
  atomicMax(&peak_bin, own_peak_bin);
  add_counts(counts, histogram);
  if (threadIdx.x == 0) rows[blockIdx.x] = RowLevels::of(counts, job.width, job.blank_pixels, peak_bin);
}

__global__ void subtract_kernel(float* picture, const float* __restrict__ other, std::size_t pixels,
                                float counted_from_db, std::uint32_t* histogram) {
  __shared__ std::uint32_t counts[LevelHistogram::bins];
  clear_counts(counts);
  for (std::size_t i = blockIdx.x * row_threads + threadIdx.x; i < pixels; i += gridDim.x * row_threads) {
    const float difference = picture[i] - other[i];
    if (fminf(picture[i], other[i]) >= counted_from_db) atomicAdd(&counts[LevelHistogram::bin_of(difference)], 1);
    picture[i] = difference;
  }
  add_counts(counts, histogram);
}

__global__ void cell_kernel(const float* __restrict__ columns, int values, const Range* column_spans,
                            const Range* bin_spans, int bands, int cells, CellSums* sums) {
  const int cell = blockIdx.x * row_threads + threadIdx.x;
  if (cell >= cells) return;
  const Range own_columns = column_spans[cell / bands];
  const Range own_bins = bin_spans[cell % bands];
  const auto bin_count = static_cast<int>(own_bins.size());
  CellSums sum;
#pragma unroll 4
  for (auto column = own_columns.begin; column < own_columns.end; ++column) {
    const float* const powers = columns + column * values + own_bins.begin;
    for (int i = 0; i < bin_count; ++i) sum.add(powers[i]);
  }
  sums[cell] = sum;
}

__global__ void surface_kernel(const float* __restrict__ picture, int width, int height, cudaSurfaceObject_t surface) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) surf2Dwrite(picture[std::int64_t{y} * width + x], surface, x * sizeof(float), y);
}

}  // namespace

void compose_picture(const DeviceComposeJob& job, const float* columns, float* picture, const Stream& stream) {
  const dim3 grid(ceil_div(job.slot_count, tile_side), ceil_div(job.height, tile_side));
  compose_kernel<<<grid, dim3(tile_side, tile_threads_y), 0, stream.get()>>>(job, columns, picture);
  check_launch();
}

void finish_picture(const FinishJob& job, float* picture, std::uint32_t* histogram, RowLevels* rows,
                    const Stream& stream) {
  finish_kernel<<<job.height, row_threads, 0, stream.get()>>>(job, picture, histogram, rows);
  check_launch();
}

void subtract_picture(std::span<float> picture, const float* other, float counted_from_db, std::uint32_t* histogram,
                      const Stream& stream) {
  constexpr int blocks = 512;
  subtract_kernel<<<blocks, row_threads, 0, stream.get()>>>(picture.data(), other, picture.size(), counted_from_db,
                                                            histogram);
  check_launch();
}

void sum_cells(const CellJob& job, const float* columns, CellSums* sums, const Stream& stream) {
  const auto bands = static_cast<int>(job.bins.size());
  const int cells = bands * static_cast<int>(job.columns.size());
  cell_kernel<<<ceil_div(cells, row_threads), row_threads, 0, stream.get()>>>(columns, job.values, job.columns.data(),
                                                                              job.bins.data(), bands, cells, sums);
  check_launch();
}

void write_surface(const float* picture, int width, int height, cudaSurfaceObject_t surface, const Stream& stream) {
  const dim3 block(tile_side, tile_threads_y);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  surface_kernel<<<grid, block, 0, stream.get()>>>(picture, width, height, surface);
  check_launch();
}

}  // namespace hopscope::cuda
