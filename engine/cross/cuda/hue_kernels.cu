#include "engine/cross/hue_kernels.hpp"
#include "engine/cuda/feature_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int hue_tile_rows = 32;
constexpr int hue_tile_px = 8;

__device__ float hue_of(const HueJob& job, const float* column, HueRow row) {
  if (row.end <= row.first) return NAN;
  const int bin = job.loudest_bin(column, row);
  const CrossSums sums = CrossSums::at(column, job.bins, bin);
  if (job.hue == Hue::balance) return HueJob::balance_of(sums);
  return job.hue == Hue::coherence ? HueJob::coherence_of(sums) : job.angle_of(sums, job.origin_turns(row, bin));
}

/// A block takes a tile of pixels. It reads along the rows, whose bins lie together, and writes across them.
__global__ void hue_kernel(HueJob job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                           const float* sums, float* hues) {
  __shared__ float tile[hue_tile_rows][hue_tile_px + 1];
  const std::size_t left = blockIdx.x * hue_tile_px;
  const std::size_t top = blockIdx.y * hue_tile_rows;
  if (left + threadIdx.y < slots.size() && top + threadIdx.x < rows.size()) {
    const std::int64_t slot = slots[left + threadIdx.y];
    tile[threadIdx.x][threadIdx.y] =
        slot < 0 ? NAN : hue_of(job, sums + slot * CrossSums::floats * job.bins, rows[top + threadIdx.x]);
  }
  __syncthreads();

  const int x = threadIdx.x % hue_tile_px;
  const int y = (threadIdx.y * hue_tile_rows + threadIdx.x) / hue_tile_px;
  if (left + x < slots.size() && top + y < rows.size())
    hues[(top + y) * job.width + job.first_x + left + x] = tile[y][x];
}

class DeviceHueKernels final : public HueKernels {
 public:
  explicit DeviceHueKernels(const DeviceQueue& queue) : queue_(queue) {}

  void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                 const Buffer& sums, Buffer& hues) override {
    const std::scoped_lock lock(mutex_);
    const dim3 tiles(ceil_div(std::ssize(slots), hue_tile_px), ceil_div(std::ssize(rows), hue_tile_rows));
    hue_kernel<<<tiles, dim3(hue_tile_rows, hue_tile_px), 0, queue_.stream().get()>>>(
        job, queue_.send(slots, slots_), queue_.send(rows, rows_), DeviceBuffer::floats_of(sums),
        DeviceBuffer::floats_of(hues));
    check_launch();
    queue_.stream().synchronize();  // The texture is written on another stream.
  }

 private:
  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the tables.
  DeviceMemory slots_;
  DeviceMemory rows_;
};

[[maybe_unused]] const bool has_hue_kernels = register_kernels<DeviceHueKernels>();

}  // namespace
}  // namespace hopscope::cuda
