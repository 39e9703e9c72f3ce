// A thread takes one bin of one run.

#include "engine/cuda/feature_kernels.hpp"
#include "engine/summaries/index_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int indexing_threads = 64;

__global__ void index_kernel(const float* powers, const Range* runs, float* columns) {
  const int bin = blockIdx.y * indexing_threads + threadIdx.x;
  if (bin >= IndexColumn::bins) return;
  const Range run = runs[blockIdx.x];
  index_bins<1>(powers + run.begin * IndexColumn::bins + bin, static_cast<int>(run.size()),
                columns + std::int64_t{blockIdx.x} * IndexColumn::values + bin);
}

class DeviceIndexKernels final : public IndexKernels {
 public:
  explicit DeviceIndexKernels(const DeviceQueue& queue) : queue_(queue) {}

  void index_runs(const Buffer& powers, std::span<const Range> runs, std::span<float> columns) override {
    const std::scoped_lock lock(mutex_);
    DeviceBuffer on_device = queue_.scratch(columns.size());
    const dim3 blocks(runs.size(), ceil_div(IndexColumn::bins, indexing_threads));
    index_kernel<<<blocks, indexing_threads, 0, queue_.stream().get()>>>(
        DeviceBuffer::floats_of(powers), queue_.send(runs, runs_).data(), DeviceBuffer::floats_of(on_device));
    check_launch();
    on_device.read(0, columns);
  }

 private:
  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the table.
  DeviceMemory runs_;
};

[[maybe_unused]] const bool has_index_kernels = register_kernels<DeviceIndexKernels>();

}  // namespace
}  // namespace hopscope::cuda
