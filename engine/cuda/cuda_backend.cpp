#include <mutex>

#include "cuda_interface.hpp"
#include "engine/cuda/analyser.hpp"
#include "engine/cuda/device_buffer.hpp"
#include "engine/cuda/feature_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::size_t column_budget = std::size_t{65} << 20;  // Size 16384 on 2,048 pixels.
/// What the pool holds on to between pictures: the columns, and a few pictures.
constexpr std::size_t pool_bytes = std::size_t{96} << 20;

/// Starts the first device, and returns its properties.
cudaDeviceProp start_device() {
  cudaDeviceProp device{};
  check(cudaSetDevice(0), "start a device");
  check(cudaGetDeviceProperties(&device, 0), "describe the device");
  if (10 * device.major + device.minor < 75) {
    throw BackendError(std::string(device.name) + " is older than compute capability 7.5");
  }
  cudaMemPool_t pool = nullptr;
  std::uint64_t threshold = pool_bytes;
  check(cudaDeviceGetDefaultMemPool(&pool, 0), "use a memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold), "use a memory pool");
  // Fails now, rather than in the first picture, if the build has no code for this GPU.
  fused_pool_teams(2048, PoolKernel::sliding);
  return device;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(const cudaDeviceProp& device, const CudaOptions& options)
      : Backend({.is_gpu = true, .description = device.name, .column_budget_bytes = column_budget}),
        multiprocessors_(device.multiProcessorCount),
        stream_(std::make_shared<Stream>()),
        analyser_(*stream_, options) {
    for (const auto& [name, make] : kernel_makers()) kernels_[name] = make(DeviceQueue(stream_));
  }
  std::size_t device_bytes_in_use() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "describe the device");
    return total - free;
  }

  double estimate_column_ms(const ColumnJob& job) const override {
    const double ns_per_sample_and_multiprocessor = job.tapers->fft_size <= largest_fused_size ? 0.2 : 0.7;
    return job.work_per_column() * ns_per_sample_and_multiprocessor * 1e-6 / multiprocessors_;
  }

  double estimate_upload_ms(const ColumnJob& job, ColumnRange columns) const override {
    constexpr double bytes_per_ms = 12e6;
    return static_cast<double>(analyser_.bytes_to_read(job, columns)) / bytes_per_ms;
  }

  std::shared_ptr<Buffer> allocate(std::size_t floats, Buffer::Contents contents) override {
    auto buffer = std::make_shared<DeviceBuffer>(floats, stream_);
    if (contents == Buffer::Contents::zeros) {
      check(cudaMemsetAsync(DeviceBuffer::floats_of(*buffer), 0, floats * sizeof(float), stream_->get()),
            "clear memory");
    }
    return buffer;
  }

  StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot,
                     const std::stop_token& stop, const Progress& progress) override {
    // Another job may hold the analyser for as long as a slow disk takes.
    constexpr std::chrono::milliseconds look_at_stop_every{5};
    std::unique_lock lock(analysing_, std::defer_lock);
    while (!lock.try_lock_for(look_at_stop_every)) throw_if_stopped(stop);
    return analyser_.run(job, columns, DeviceBuffer::floats_of(out) + first_slot * job.values, stop, progress);
  }

  Kernels* device_kernels(std::string_view name) override {
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) throw JobRefused(std::string(name) + " runs only on the CPU");
    return found->second.get();
  }

  void prepare(const std::stop_token& stop) override {
    allocate(pool_bytes / sizeof(float), Buffer::Contents::undefined);  // Growing the pool later would cost a frame.
    analyser_.prepare(stop);
  }

  void forget_samples() override {
    const std::scoped_lock lock(analysing_);
    analyser_.forget_samples();
  }

 private:
  int multiprocessors_;
  std::shared_ptr<const Stream> stream_;
  std::timed_mutex analysing_;
  Analyser analyser_;
  std::map<std::string_view, std::unique_ptr<Kernels>> kernels_;
};

std::shared_ptr<Backend> make_backend(const CudaOptions& options) {
  return std::make_shared<CudaBackend>(start_device(), options);
}

}  // namespace
}  // namespace hopscope::cuda

extern "C" __attribute__((visibility("default"))) const hopscope::CudaModuleEntry hopscope_cuda_module{
    .interface_hash = hopscope::cuda_interface_hash, .make_backend = hopscope::cuda::make_backend};
