// From pooled columns to a picture in dB, and into a texture.

#include "engine/cuda/feature_kernels.hpp"
#include "engine/picture/cuda/texture_link.hpp"

namespace hopscope::cuda {
namespace {

/// A ComposeJob whose tables are on the device.
struct DeviceComposeJob {
  int values;
  const std::int32_t* slots;
  int slot_count;
  const RowBins* rows;
  int height;
  int width;
  SpectrumEnds ends;
  PeakLift lift;
  const float* shares = nullptr;  ///< Null for a layer that has it all.
  int cells = 0;
  const float* cell_of_pixel = nullptr;
  const float* band_of_row = nullptr;
};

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

class DevicePictureKernels final : public PictureKernels {
 public:
  explicit DevicePictureKernels(DeviceQueue queue) : queue_(std::move(queue)) {}

  void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) override {
    const std::scoped_lock lock(mutex_);
    DeviceComposeJob on_device{.values = job.values,
                               .slots = queue_.send(job.slots, slots_).data(),
                               .slot_count = static_cast<int>(job.slots.size()),
                               .rows = queue_.send(job.rows, rows_).data(),
                               .height = static_cast<int>(job.rows.size()),
                               .width = job.width,
                               .ends = job.ends,
                               .lift = job.lift,
                               .cells = job.map.cells};
    if (!job.map.shares.empty()) {
      on_device.shares = queue_.send(job.map.shares, shares_).data();
      on_device.cell_of_pixel = queue_.send(job.map.cell_of_pixel, across_).data();
      on_device.band_of_row = queue_.send(job.map.band_of_row, up_).data();
    }
    const dim3 grid(ceil_div(on_device.slot_count, tile_side), ceil_div(on_device.height, tile_side));
    compose_kernel<<<grid, dim3(tile_side, tile_threads_y), 0, stream()>>>(
        on_device, DeviceBuffer::floats_of(columns), DeviceBuffer::floats_of(picture) + job.first_x);
    check_launch();
  }

  PictureLevels finish(const FinishJob& job, Buffer& picture) override {
    const std::scoped_lock lock(mutex_);
    auto* const rows = results_.reserve<RowLevels>(job.height);
    auto* const counts = queue_.zeros<std::uint32_t>(LevelHistogram::bins, counts_);
    finish_kernel<<<job.height, row_threads, 0, stream()>>>(job, DeviceBuffer::floats_of(picture), counts, rows);
    check_launch();

    PictureLevels levels{.rows = std::vector<RowLevels>(job.height)};
    queue_.fetch<RowLevels>(rows, levels.rows);
    queue_.fetch<std::uint32_t>(counts, levels.histogram.counts);
    return levels;
  }

  LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) override {
    constexpr int blocks = 512;
    const std::scoped_lock lock(mutex_);
    auto* const counts = queue_.zeros<std::uint32_t>(LevelHistogram::bins, counts_);
    subtract_kernel<<<blocks, row_threads, 0, stream()>>>(
        DeviceBuffer::floats_of(picture), DeviceBuffer::floats_of(other), pixels, counted_from_db, counts);
    check_launch();

    LevelHistogram histogram;
    queue_.fetch<std::uint32_t>(counts, histogram.counts);
    return histogram;
  }

  std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) override {
    const std::scoped_lock lock(mutex_);
    const auto bands = static_cast<int>(job.bins.size());
    const int cells = bands * static_cast<int>(job.columns.size());
    const Range* const column_spans = queue_.send(job.columns, across_).data();
    const Range* const bin_spans = queue_.send(job.bins, up_).data();
    auto* const on_device = results_.reserve<CellSums>(cells);
    cell_kernel<<<ceil_div(cells, row_threads), row_threads, 0, stream()>>>(
        DeviceBuffer::floats_of(columns), job.values, column_spans, bin_spans, bands, cells, on_device);
    check_launch();

    std::vector<CellSums> sums(cells);
    queue_.fetch<CellSums>(on_device, sums);
    return sums;
  }

  std::unique_ptr<TextureLink> link_texture(unsigned texture) override { return make_texture_link(texture); }

 private:
  cudaStream_t stream() const { return queue_.stream().get(); }

  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the tables below.
  DeviceMemory slots_;
  DeviceMemory rows_;
  DeviceMemory shares_;
  DeviceMemory across_;  ///< For each pixel, or each span of columns.
  DeviceMemory up_;      ///< For each row, or each span of bins.
  DeviceMemory counts_;
  DeviceMemory results_;
};

[[maybe_unused]] const bool has_picture_kernels = register_kernels<DevicePictureKernels>();

}  // namespace

void write_surface(const float* picture, int width, int height, cudaSurfaceObject_t surface, const Stream& stream) {
  const dim3 block(tile_side, tile_threads_y);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  surface_kernel<<<grid, block, 0, stream.get()>>>(picture, width, height, surface);
  check_launch();
}

}  // namespace hopscope::cuda
