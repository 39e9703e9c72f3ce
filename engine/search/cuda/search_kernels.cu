// From columns of power to a plane of features, and from that to the peaks of a correlation.

#include <algorithm>
#include <bit>

#include "engine/cuda/feature_kernels.hpp"
#include "engine/search/search_kernels.hpp"

namespace hopscope::cuda {
namespace {

/// Peaks, in no particular order.
struct PeakList {
  int* count = nullptr;  ///< It must be 0 at first.
  ScorePeak* peaks = nullptr;
};

constexpr int warp = 32;
constexpr int row_threads_y = 8;
constexpr int line_threads = 256;
constexpr int block_warps = 16;
constexpr int positions_per_thread = 4;
constexpr int product_threads = 128;

/// A warp reads one column's bins, and writes one row's columns.
__global__ void rows_kernel(const FeatureJob job, const float* __restrict__ columns, float* __restrict__ plane) {
  __shared__ float tile[warp][warp + 1];
  const int rows = static_cast<int>(job.rows.size());
  const std::int64_t first_column = std::int64_t{blockIdx.x} * warp;
  const int first_row = blockIdx.y * warp;
  const FeatureRow row = job.rows.data()[min(first_row + static_cast<int>(threadIdx.x), rows - 1)];

  for (int index = threadIdx.y; index < warp; index += row_threads_y) {
    float sum = 0;
    if (first_column + index < job.columns) {
      const float* const power = columns + (first_column + index) * job.values + row.first_bin;
      for (int bin = 0; bin < row.bins; ++bin)
        sum = fmaf(__ldg(job.weights.data() + row.first_weight + bin), power[bin], sum);
    }
    tile[threadIdx.x][index] = sum > floor_power ? 10 * __log10f(fminf(sum, highest_power)) : floor_db;
  }
  __syncthreads();
  for (int index = threadIdx.y; index < warp && first_row + index < rows; index += row_threads_y)
    plane[(first_row + index) * job.pitch() + first_column + threadIdx.x] = tile[index][threadIdx.x];
}

template <class Pool>
__device__ float over_warp(float value, Pool pool) {
  for (int distance = warp / 2; distance > 0; distance /= 2) value = pool(value, __shfl_xor_sync(~0U, value, distance));
  return value;
}
__device__ float warp_sum(float value) {
  return over_warp(value, [](float a, float b) { return a + b; });
}

/// The mean of the levels, with those above their mean counted as that mean. A whole warp calls it.
__device__ float background_of(const float* levels_db, int count, int event_columns, float& highest_db) {
  contrast::RowTally tally;
  for (int column = threadIdx.x; column < count; column += warp) {
    const float db = levels_db[column];
    if (db <= floor_db) continue;
    tally.sum_db += db;
    ++tally.sounding;
    tally.highest_db = fmaxf(tally.highest_db, db);
    if (column == 0 || levels_db[column - 1] <= floor_db) ++tally.onsets;
  }
  tally = {warp_sum(tally.sum_db), warp_sum(tally.sounding), warp_sum(tally.onsets),
           over_warp(tally.highest_db, [](float a, float b) { return fmaxf(a, b); })};
  highest_db = fmaxf(highest_db, tally.highest_db);
  if (tally.has_only_events(count, event_columns)) return floor_db;

  const float mean_db = tally.sum_db / tally.sounding;
  float below = 0;
  for (int column = threadIdx.x; column < count; column += warp) {
    if (levels_db[column] > floor_db) below += fminf(levels_db[column] - mean_db, 0);
  }
  return mean_db + warp_sum(below) / tally.sounding;
}

/// From dB to dB above the floor, for one block of the job, and neutral for the columns up to the next.
__global__ void compress_kernel(const FeatureJob job, float* plane) {
  __shared__ float backgrounds_db[FeatureJob::most_contrast_rows];
  __shared__ float highest_of_warps[block_warps];
  const int rows = static_cast<int>(job.rows.size());
  const Range block = job.blocks.data()[blockIdx.x];

  float highest_db = floor_db;
  for (int row = threadIdx.y; row < rows; row += block_warps) {
    const float db =
        background_of(plane + row * job.pitch() + block.begin, block.size(), job.event_columns, highest_db);
    if (threadIdx.x == 0) backgrounds_db[row] = db;
  }
  if (threadIdx.x == 0) highest_of_warps[threadIdx.y] = highest_db;
  __syncthreads();
  for (const float db : highest_of_warps) highest_db = fmaxf(highest_db, db);

  const Range own{blockIdx.x == 0 ? 0 : block.begin,
                  blockIdx.x + 1 == gridDim.x ? job.pitch() : job.blocks.data()[blockIdx.x + 1].begin};
  for (int row = threadIdx.y; row < rows; row += block_warps) {
    const float floor = contrast::floor_of(backgrounds_db, row, rows, highest_db, block.size(), job.event_columns);
    for (auto column = own.begin + threadIdx.x; column < own.end; column += warp) {
      float& cell = plane[row * job.pitch() + column];
      const bool sounds = column >= block.begin && column < block.end && cell > floor_db;
      cell = sounds ? 10 * __log10f(1 + __exp10f((cell - floor) / 10)) : contrast::neutral_db;
    }
  }
}

/// A thread goes up one column, and keeps the sums along time of the rows around it.
__global__ void surround_kernel(const FeatureJob job, const float* __restrict__ in, float* __restrict__ out) {
  constexpr int reach = contrast::reach;
  const int rows = static_cast<int>(job.rows.size());
  const int pitch = static_cast<int>(job.pitch());
  const int column = blockIdx.x * line_threads + threadIdx.x;
  if (column >= pitch) return;
  const auto along = [&](int row) {
    const float* const cells = in + std::int64_t{min(row, rows - 1)} * pitch;
    float sum = 0;
#pragma unroll
    for (int other = -reach; other <= reach; ++other) sum += cells[min(max(column + other, 0), pitch - 1)];
    return sum;
  };

  float sums[2 * reach + 1];
#pragma unroll
  for (int index = 0; index <= 2 * reach; ++index) sums[index] = along(max(0, index - reach - 1));
  for (int row = 0; row < rows; ++row) {
    float total = 0;
#pragma unroll
    for (int index = 0; index < 2 * reach; ++index) total += sums[index] = sums[index + 1];
    total += sums[2 * reach] = along(row + reach);
    const std::int64_t cell = std::int64_t{row} * pitch + column;
    out[cell] = fmaf(-contrast::surround_weight, total, in[cell] - contrast::remainder_db) * job.rows[row].gain;
  }
}

__global__ void column_kernel(const CorrelationJob job, const float* __restrict__ plane, float* __restrict__ means,
                              float* __restrict__ deviations) {
  const std::int64_t column = std::int64_t{blockIdx.x} * line_threads + threadIdx.x;
  if (column >= job.columns) return;
  // From the first row's value, which keeps the digits that the difference below needs.
  const float first = plane[column];
  float sum = 0;
  float squares = 0;
#pragma unroll 8
  for (int row = 1; row < job.rows; ++row) {
    const float offset = plane[row * job.pitch + column] - first;
    sum += offset;
    squares = fmaf(offset, offset, squares);
  }
  means[column] = first + sum / job.rows;
  deviations[column] = squares - sum * sum / job.rows;
}

/// A thread takes four positions and one group of patterns: 48 multiplications for each four loads. The groups go side
/// by side, since an hour's positions alone do not fill a GPU. `products` must be 0 at first, and gets the greatest.
__global__ void __launch_bounds__(product_threads)
    product_kernel(const CorrelationJob job, const float* __restrict__ plane, float* __restrict__ products) {
  constexpr int group = CorrelationJob::group;
  const std::int64_t first = (std::int64_t{blockIdx.x} * product_threads + threadIdx.x) * positions_per_thread;
  if (first + job.length > job.columns) return;
  const int quads = job.padded_length() / 4;
  const int pattern_quads = job.rows * quads;

  const float4* weights = reinterpret_cast<const float4*>(job.patterns.data()) + blockIdx.y * group * pattern_quads;
  float sums[group][positions_per_thread] = {};
  for (int row = 0; row < job.rows; ++row) {
    const auto* cells = reinterpret_cast<const float4*>(plane + row * job.pitch + first);
    float4 now = __ldg(cells);
#pragma unroll 4
    for (int quad = 0; quad < quads; ++quad, ++weights) {
      const float4 next = __ldg(++cells);
      const float x[] = {now.x, now.y, now.z, now.w, next.x, next.y, next.z};
#pragma unroll
      for (int pattern = 0; pattern < group; ++pattern) {
        const float4 w = __ldg(weights + pattern * pattern_quads);
#pragma unroll
        for (int at = 0; at < positions_per_thread; ++at) {
          float& sum = sums[pattern][at];
          sum = fmaf(w.w, x[at + 3], fmaf(w.z, x[at + 2], fmaf(w.y, x[at + 1], fmaf(w.x, x[at], sum))));
        }
      }
      now = next;
    }
  }
#pragma unroll
  for (int at = 0; at < positions_per_thread; ++at) {
    float best = 0;
#pragma unroll
    for (int pattern = 0; pattern < group; ++pattern) best = fmaxf(best, sums[pattern][at]);
    // Floats that are not negative have the order of their bits.
    atomicMax(reinterpret_cast<int*>(products + first + at), __float_as_int(best));
  }
}

__global__ void score_kernel(const CorrelationJob job, const float* __restrict__ means,
                             const float* __restrict__ deviations, float* __restrict__ scores) {
  const std::int64_t at = std::int64_t{blockIdx.x} * line_threads + threadIdx.x;
  if (at + job.length <= job.columns) scores[at] = job.score(scores[at], means + at, deviations + at);
}

__global__ void peak_kernel(const CorrelationJob job, const float* __restrict__ scores, const PeakList found) {
  const std::int64_t at = std::int64_t{blockIdx.x} * line_threads + threadIdx.x;
  // The last range of positions that begins at or before this one.
  const Range* among = job.positions.data();
  for (int count = static_cast<int>(job.positions.size()); count > 1; count -= count / 2) {
    if (among[count / 2].begin <= at) among += count / 2;
  }
  if (at >= among->begin && at < among->end && job.is_peak(scores, at, *among))
    found.peaks[atomicAdd(found.count, 1)] = ScorePeak::at(scores, at, *among);
}

/// The job's spans are on the device. `scratch` is as large as the plane, and is needed only for a job with blocks.
void launch_describe(const FeatureJob& job, const float* columns, float* scratch, float* plane, const Stream& stream) {
  const dim3 tiles(job.pitch() / warp, ceil_div(std::ssize(job.rows), warp));
  rows_kernel<<<tiles, dim3(warp, row_threads_y), 0, stream.get()>>>(job, columns,
                                                                     job.blocks.empty() ? plane : scratch);
  check_launch();
  if (job.blocks.empty()) return;
  compress_kernel<<<job.blocks.size(), dim3(warp, block_warps), 0, stream.get()>>>(job, scratch);
  check_launch();
  surround_kernel<<<ceil_div(job.pitch(), line_threads), line_threads, 0, stream.get()>>>(job, scratch, plane);
  check_launch();
}

/// The job's spans are on the device. `scratch` has room for three rows of the plane.
void launch_correlate(const CorrelationJob& job, const float* plane, float* scratch, const PeakList& found,
                      const Stream& stream) {
  float* const means = scratch;
  float* const deviations = scratch + job.pitch;
  float* const scores = scratch + 2 * job.pitch;
  const auto lines = ceil_div(job.columns, line_threads);
  column_kernel<<<lines, line_threads, 0, stream.get()>>>(job, plane, means, deviations);
  check_launch();
  check(cudaMemsetAsync(scores, 0, job.pitch * sizeof(float), stream.get()), "clear memory");
  const dim3 product_blocks(ceil_div(job.columns, product_threads * positions_per_thread),
                            job.pattern_count() / CorrelationJob::group);
  product_kernel<<<product_blocks, product_threads, 0, stream.get()>>>(job, plane, scores);
  check_launch();
  score_kernel<<<lines, line_threads, 0, stream.get()>>>(job, means, deviations, scores);
  check_launch();
  peak_kernel<<<lines, line_threads, 0, stream.get()>>>(job, scores, found);
  check_launch();
}

class DeviceSearchKernels final : public SearchKernels {
 public:
  explicit DeviceSearchKernels(DeviceQueue queue) : queue_(std::move(queue)) {}

  void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) override {
    const std::scoped_lock lock(mutex_);
    FeatureJob on_device = job;
    on_device.rows = queue_.send(job.rows, rows_);
    on_device.weights = queue_.send(job.weights, weights_);
    if (!job.blocks.empty()) on_device.blocks = queue_.send(job.blocks, spans_);
    const DeviceBuffer scratch = queue_.scratch(job.blocks.empty() ? 1 : job.rows.size() * job.pitch());
    launch_describe(on_device, DeviceBuffer::floats_of(columns), DeviceBuffer::floats_of(scratch),
                    DeviceBuffer::floats_of(features), queue_.stream());
  }

  std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) override {
    if (job.positions.empty()) return {};
    const std::scoped_lock lock(mutex_);
    CorrelationJob on_device = job;
    on_device.patterns = queue_.send(job.patterns, weights_);
    on_device.positions = queue_.send(job.positions, spans_);
    const DeviceBuffer scratch = queue_.scratch(3 * job.pitch);
    const PeakList found{.count = queue_.zeros<int>(1, count_),
                         .peaks = peaks_.reserve<ScorePeak>(std::bit_ceil(job.columns / 2 + job.positions.size()))};
    launch_correlate(on_device, DeviceBuffer::floats_of(features), DeviceBuffer::floats_of(scratch), found,
                     queue_.stream());

    int count = 0;
    queue_.fetch<int>(found.count, {&count, 1});
    std::vector<ScorePeak> peaks(count);
    if (count > 0) queue_.fetch<ScorePeak>(found.peaks, peaks);
    std::sort(peaks.begin(), peaks.end(), [](ScorePeak a, ScorePeak b) { return a.position < b.position; });
    return peaks;
  }

 private:
  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the tables below.
  DeviceMemory rows_;
  DeviceMemory weights_;
  DeviceMemory spans_;
  DeviceMemory count_;
  DeviceMemory peaks_;
};

[[maybe_unused]] const bool has_search_kernels = register_kernels<DeviceSearchKernels>();

}  // namespace
}  // namespace hopscope::cuda
