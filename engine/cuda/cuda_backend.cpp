#include <algorithm>
#include <bit>
#include <mutex>

#include "cuda_interface.hpp"
#include "engine/cuda/analyser.hpp"
#include "engine/cuda/device_buffer.hpp"
#include "engine/cuda/match_kernels.hpp"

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
  explicit CudaBackend(const CudaOptions& options)
      : device_(start_device()), stream_(std::make_shared<Stream>()), analyser_(*stream_, options) {}

  bool is_gpu() const override { return true; }
  std::string description() const override { return device_.name; }
  std::size_t column_budget_bytes() const override { return column_budget; }
  std::size_t device_bytes_in_use() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "describe the device");
    return total - free;
  }

  double estimate_column_ms(const ColumnJob& job) const override {
    const double ns_per_sample_and_multiprocessor = job.tapers->fft_size <= largest_fused_size ? 0.2 : 0.7;
    return job.work_per_column() * ns_per_sample_and_multiprocessor * 1e-6 / device_.multiProcessorCount;
  }

  double estimate_upload_ms(const ColumnJob& job, Range columns) const override {
    constexpr double bytes_per_ms = 12e6;
    return static_cast<double>(analyser_.bytes_to_read(job, columns)) / bytes_per_ms;
  }

  std::shared_ptr<Buffer> allocate(std::size_t floats, Contents contents) override {
    auto buffer = std::make_shared<DeviceBuffer>(floats, stream_);
    if (contents == Contents::zeros) {
      check(cudaMemsetAsync(DeviceBuffer::floats_of(*buffer), 0, floats * sizeof(float), stream_->get()),
            "clear memory");
    }
    return buffer;
  }

  void store(std::span<const float> values, Buffer& buffer, std::size_t offset) override {
    check(cudaMemcpyAsync(DeviceBuffer::floats_of(buffer) + offset, values.data(), values.size_bytes(),
                          cudaMemcpyHostToDevice, stream_->get()),
          "upload columns");
    stream_->synchronize();
  }

  StageTimes analyse(const ColumnJob& job, Range columns, Buffer& out, std::int64_t first_slot,
                     const std::stop_token& stop, const Progress& progress) override {
    // Another job may hold the analyser for as long as a slow disk takes.
    constexpr std::chrono::milliseconds look_at_stop_every{5};
    std::unique_lock lock(analysing_, std::defer_lock);
    while (!lock.try_lock_for(look_at_stop_every)) throw_if_stopped(stop);
    return analyser_.run(job, columns, DeviceBuffer::floats_of(out) + first_slot * job.values, stop, progress);
  }

  void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) override {
    const std::scoped_lock lock(composing_);
    DeviceComposeJob on_device{.values = job.values,
                               .slots = sent(job.slots, slots_).data(),
                               .slot_count = static_cast<int>(job.slots.size()),
                               .rows = sent(job.rows, rows_).data(),
                               .height = static_cast<int>(job.rows.size()),
                               .width = job.width,
                               .ends = job.ends,
                               .lift = job.lift,
                               .cells = job.map.cells};
    if (!job.map.shares.empty()) {
      on_device.shares = sent(job.map.shares, shares_).data();
      on_device.cell_of_pixel = sent(job.map.cell_of_pixel, across_).data();
      on_device.band_of_row = sent(job.map.band_of_row, up_).data();
    }
    compose_picture(on_device, DeviceBuffer::floats_of(columns), DeviceBuffer::floats_of(picture) + job.first_x,
                    *stream_);
    // No wait: all that can see the result is on the same stream.
  }

  PictureLevels finish(const FinishJob& job, Buffer& picture) override {
    const std::scoped_lock lock(composing_);
    PictureLevels levels{.rows = std::vector<RowLevels>(job.height)};
    auto* const rows = results_.reserve<RowLevels>(job.height);
    finish_picture(job, DeviceBuffer::floats_of(picture), cleared_counts(), rows, *stream_);
    fetch(rows, std::span(levels.rows));
    levels.histogram = fetched_counts();
    return levels;
  }

  LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) override {
    const std::scoped_lock lock(composing_);
    subtract_picture({DeviceBuffer::floats_of(picture), pixels}, DeviceBuffer::floats_of(other), counted_from_db,
                     cleared_counts(), *stream_);
    return fetched_counts();
  }

  std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) override {
    const std::scoped_lock lock(composing_);
    std::vector<CellSums> sums(job.columns.size() * job.bins.size());
    auto* const on_device = results_.reserve<CellSums>(sums.size());
    cuda::sum_cells({job.values, sent(job.columns, across_), sent(job.bins, up_)}, DeviceBuffer::floats_of(columns),
                    on_device, *stream_);
    fetch(on_device, std::span(sums));
    return sums;
  }

  void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) override {
    const std::scoped_lock lock(composing_);
    FeatureJob on_device = job;
    on_device.rows = sent(job.rows, rows_);
    on_device.weights = sent(job.weights, shares_);
    if (!job.blocks.empty()) on_device.blocks = sent(job.blocks, across_);
    const DeviceBuffer scratch(job.blocks.empty() ? 1 : job.rows.size() * job.pitch(), stream_);
    cuda::describe(on_device, DeviceBuffer::floats_of(columns), DeviceBuffer::floats_of(scratch),
                   DeviceBuffer::floats_of(features), *stream_);
  }

  std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) override {
    if (job.positions.empty()) return {};
    const std::scoped_lock lock(composing_);
    CorrelationJob on_device = job;
    on_device.patterns = sent(job.patterns, shares_);
    on_device.positions = sent(job.positions, across_);
    const DeviceBuffer scratch(3 * job.pitch, stream_);
    const PeakList found{.count = reinterpret_cast<int*>(cleared_counts()),
                         .peaks = results_.reserve<ScorePeak>(std::bit_ceil(job.columns / 2 + job.positions.size()))};
    cuda::correlate(on_device, DeviceBuffer::floats_of(features), DeviceBuffer::floats_of(scratch), found, *stream_);

    int count = 0;
    fetch<int>(found.count, {&count, 1});
    std::vector<ScorePeak> peaks(count);
    if (count > 0) fetch<ScorePeak>(found.peaks, peaks);
    std::ranges::sort(peaks, {}, &ScorePeak::position);
    return peaks;
  }

  void prepare(const std::stop_token& stop) override {
    allocate(pool_bytes / sizeof(float), Contents::undefined);  // Growing the pool later would cost a frame.
    analyser_.prepare(stop);
  }

  void forget_samples() override {
    const std::scoped_lock lock(analysing_);
    analyser_.forget_samples();
  }

  std::unique_ptr<TextureLink> link_texture(unsigned texture) override { return make_texture_link(texture); }

 private:
  template <class Value>
  std::span<const Value> sent(std::span<const Value> values, DeviceMemory& memory) const {
    return {load_table(values, memory, *stream_), values.size()};
  }

  template <class Value>
  void fetch(const Value* on_device, std::span<Value> out) const {
    check(cudaMemcpyAsync(out.data(), on_device, out.size_bytes(), cudaMemcpyDeviceToHost, stream_->get()),
          "download a result");
    stream_->synchronize();
  }

  std::uint32_t* cleared_counts() {
    auto* const counts = counts_.reserve<std::uint32_t>(LevelHistogram::bins);
    check(cudaMemsetAsync(counts, 0, sizeof(LevelHistogram::counts), stream_->get()), "clear memory");
    return counts;
  }

  LevelHistogram fetched_counts() const {
    LevelHistogram histogram;
    fetch<std::uint32_t>(counts_.as<std::uint32_t>(), histogram.counts);
    return histogram;
  }

  cudaDeviceProp device_;
  std::shared_ptr<const Stream> stream_;
  std::timed_mutex analysing_;
  Analyser analyser_;
  std::mutex composing_;  ///< Guards the tables below.
  DeviceMemory slots_;
  DeviceMemory rows_;
  DeviceMemory shares_;
  DeviceMemory across_;  ///< For each pixel, or each span of columns.
  DeviceMemory up_;      ///< For each row, or each span of bins.
  DeviceMemory counts_;
  DeviceMemory results_;
};

std::shared_ptr<Backend> make_backend(const CudaOptions& options) { return std::make_shared<CudaBackend>(options); }

}  // namespace
}  // namespace hopscope::cuda

extern "C" __attribute__((visibility("default"))) const hopscope::CudaModuleEntry hopscope_cuda_module{
    .interface_hash = hopscope::cuda_interface_hash, .make_backend = hopscope::cuda::make_backend};
