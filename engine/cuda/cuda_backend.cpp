#include <bit>
#include <mutex>

#include "cuda_interface.hpp"
#include "engine/cuda/analyser.hpp"
#include "engine/cuda/device_buffer.hpp"
#include "engine/cuda/feature_kernels.hpp"
#include "engine/cuda/helper_pool.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::size_t column_budget = std::size_t{65} << 20;  // Size 16384 on 2,048 pixels.
/// What the pool holds on to between pictures: the columns, and a few pictures.
constexpr std::size_t pool_bytes = std::size_t{96} << 20;

/// A helper's samples stream through so much. With its decoded FLAC and its columns, it takes up to four times that.
constexpr std::size_t helper_window_bytes = std::size_t{64} << 20;
constexpr int most_helpers = 16;

struct MemoryUse {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;

  static MemoryUse now() {
    MemoryUse use;
    check(cudaMemGetInfo(&use.free_bytes, &use.total_bytes), "describe the device");
    return use;
  }
};

/// The pool gives the rest back to the driver at each wait, and getting it again is slow. Other libraries in the
/// process share the pool, and may want it to keep more.
void let_pool_keep(std::uint64_t bytes) {
  if (!device_limits().has_memory_pools) return;
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept_bytes = 0;
  check(cudaDeviceGetDefaultMemPool(&pool, current_device()), "use a memory pool");
  check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "use a memory pool");
  if (kept_bytes >= bytes) return;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes), "use a memory pool");
}

/// Makes a device the thread's current one for a while.
class DeviceChoice {
 public:
  explicit DeviceChoice(int device) : device_(device) { check(cudaSetDevice(device), "start a device"); }
  DeviceChoice(const DeviceChoice&) = delete;
  DeviceChoice& operator=(const DeviceChoice&) = delete;
  ~DeviceChoice() {
    if (before_ != device_) cudaSetDevice(before_);
  }

 private:
  int before_ = current_device();
  int device_;
};

/// Makes the current device ready, and returns its properties.
cudaDeviceProp start_device() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, current_device()), "describe the device");
  if (const int capability = 10 * device.major + device.minor; capability < HOPSCOPE_OLDEST_GPU) {
    const char* const remedy = capability >= 50 ? "; build Hopscope on this machine with CUDA 12 to use it" : "";
    throw BackendError(std::string(device.name) + " is older than compute capability " +
                       std::to_string(HOPSCOPE_OLDEST_GPU / 10) + "." + std::to_string(HOPSCOPE_OLDEST_GPU % 10) +
                       remedy);
  }
  let_pool_keep(pool_bytes);
  // Fails now, rather than in the first picture, if the build has no code for this GPU.
  fused_pool_teams(2048, PoolKernel::sliding);
  return device;
}

std::shared_ptr<const WorkStream> stream_for(const CudaOptions& options) {
  if (!options.caller_stream) return std::make_shared<WorkStream>();
  return std::make_shared<WorkStream>(std::bit_cast<cudaStream_t>(options.caller_stream->handle));
}

class CudaBackend final : public Backend {
 public:
  /// A helper has no helpers itself.
  CudaBackend(const cudaDeviceProp& device, const CudaOptions& options, const SampleLimits& limits,
              std::shared_ptr<HelperPool> helpers)
      : Backend({.is_gpu = true, .description = device.name, .column_budget_bytes = column_budget}),
        multiprocessors_(device.multiProcessorCount),
        stream_(stream_for(options)),
        analyser_(*stream_, options, limits),
        helpers_(std::move(helpers)) {
    for (const auto& [name, make] : kernel_makers()) kernels_[name] = make(DeviceQueue(stream_));
  }
  std::size_t device_bytes_in_use() const override {
    const MemoryUse use = MemoryUse::now();
    return use.total_bytes - use.free_bytes;
  }

  std::shared_ptr<Backend> borrow_helper(const std::stop_token& stop) override {
    return helpers_ ? helpers_->borrow(stop) : nullptr;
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

  std::shared_ptr<Buffer> borrow(void* memory) override { return std::make_shared<DeviceBuffer>(memory, stream_); }

  void with_its_device(const std::function<void()>& work) override {
    const DeviceChoice choice(device_);
    work();
  }

  StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot,
                     const std::stop_token& stop, const Progress& progress) override {
    const auto lock = wait_for_analyser(stop);
    return analyser_.run(job, columns, DeviceBuffer::floats_of(out) + first_slot * job.values, stop, progress);
  }

  void load(const Signal& signal, SampleRange samples, Buffer& out, const std::stop_token& stop) override {
    const auto lock = wait_for_analyser(stop);
    analyser_.samples().send_floats(signal, samples, DeviceBuffer::floats_of(out), stop);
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
    analyser_.samples().clear();
    if (helpers_) helpers_->forget_samples();
  }

 private:
  /// Another job may hold it for as long as a slow disk takes.
  std::unique_lock<std::timed_mutex> wait_for_analyser(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds look_at_stop_every{5};
    std::unique_lock lock(analysing_, std::defer_lock);
    while (!lock.try_lock_for(look_at_stop_every)) throw_if_stopped(stop);
    return lock;
  }
  int device_ = current_device();
  int multiprocessors_;
  std::shared_ptr<const WorkStream> stream_;
  std::timed_mutex analysing_;
  Analyser analyser_;
  std::shared_ptr<HelperPool> helpers_;
  std::map<std::string_view, std::unique_ptr<Kernels>> kernels_;
};

/// Of the memory that is free, signals that are kept may take three fifths, and the helpers a quarter.
std::shared_ptr<Backend> make_backend(const CudaOptions& options) {
  const DeviceChoice choice(options.caller_stream ? options.caller_stream->device : 0);
  const cudaDeviceProp& device = once_per_device([] { return start_device(); });
  if (options.caller_stream) {
    return std::make_shared<CudaBackend>(device, options, SampleLimits{.feeders = 0, .keeps_signals = false}, nullptr);
  }
  const std::size_t free_bytes = MemoryUse::now().free_bytes;
  const std::size_t budget_bytes = options.sample_budget_bytes > 0 ? options.sample_budget_bytes : free_bytes / 5 * 3;

  const SampleLimits of_helper{.budget_bytes = std::min(budget_bytes, helper_window_bytes), .keeps_signals = false};
  const auto helpers =
      static_cast<int>(std::clamp<std::size_t>(free_bytes / 4 / (4 * helper_window_bytes), 1, most_helpers));
  const auto make_helper = [=] {
    let_pool_keep(pool_bytes + std::min(helpers, core_count()) * helper_window_bytes);
    return std::make_unique<CudaBackend>(device, options, of_helper, nullptr);
  };
  return std::make_shared<CudaBackend>(device, options, SampleLimits{budget_bytes, options.upload_streams},
                                       std::make_shared<HelperPool>(helpers, make_helper));
}

}  // namespace
}  // namespace hopscope::cuda

extern "C" __attribute__((visibility("default"))) const hopscope::CudaModuleEntry hopscope_cuda_module{
    .interface_hash = hopscope::cuda_interface_hash, .make_backend = hopscope::cuda::make_backend};
