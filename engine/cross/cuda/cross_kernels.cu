// A thread takes one bin of a column, or one pixel.

#include "engine/cross/cross_kernels.hpp"
#include "engine/cuda/feature_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int cross_threads = 256;

__global__ void add_cross_kernel(CrossJob job, const float* a, const float* b, float* sums) {
  const std::int64_t index = std::int64_t{blockIdx.x} * cross_threads + threadIdx.x;
  const std::int64_t slot = index / job.bins;
  const auto bin = static_cast<int>(index % job.bins);
  if (slot >= job.columns.size()) return;
  const FrameRange frames = job.grid.frames(job.columns.begin + slot).within(job.frames);
  if (frames.empty()) return;

  float* const column = sums + slot * job.column_floats();
  CrossSums own = CrossSums::at(column, job.bins, bin);
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    const std::int64_t at = (frame - job.frames.begin) * job.frame_floats + 2 * bin;
    job.keeps_loudest ? own.keep_if_louder(a + at) : own.add(a + at, b + at);
  }
  own.put(column, job.bins, bin);
}

__global__ void hue_kernel(HueJob job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                           const float* sums, float* hues) {
  // Neighbouring threads take neighbouring rows, whose bins lie together.
  const std::size_t index = std::size_t{blockIdx.x} * cross_threads + threadIdx.x;
  const std::size_t x = index / rows.size();
  const std::size_t y = index % rows.size();
  if (x >= slots.size()) return;
  const std::int64_t slot = slots[x];
  hues[y * slots.size() + x] = slot < 0 ? NAN : job.value_of(sums + slot * CrossSums::floats * job.bins, rows[y]);
}

class DeviceCrossKernels final : public CrossKernels {
 public:
  explicit DeviceCrossKernels(const DeviceQueue& queue) : queue_(queue) {}

  void add(const CrossJob& job, const Buffer& a, const Buffer& b, Buffer& sums) override {
    const auto blocks = ceil_div(job.columns.size() * job.bins, cross_threads);
    add_cross_kernel<<<blocks, cross_threads, 0, queue_.stream().get()>>>(
        job, DeviceBuffer::floats_of(a), DeviceBuffer::floats_of(b), DeviceBuffer::floats_of(sums));
    check_launch();
  }

  void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                 const Buffer& sums, Buffer& hues) override {
    const std::scoped_lock lock(mutex_);
    const auto blocks = ceil_div(std::ssize(slots) * std::ssize(rows), cross_threads);
    hue_kernel<<<blocks, cross_threads, 0, queue_.stream().get()>>>(
        job, queue_.send(slots, slots_), queue_.send(rows, rows_), DeviceBuffer::floats_of(sums),
        DeviceBuffer::floats_of(hues));
    check_launch();
  }

 private:
  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the tables.
  DeviceMemory slots_;
  DeviceMemory rows_;
};

[[maybe_unused]] const bool has_cross_kernels = register_kernels<DeviceCrossKernels>();

}  // namespace
}  // namespace hopscope::cuda
