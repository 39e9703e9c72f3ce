#include <deque>
#include <mutex>
#include <vector>

#include "engine/cuda/cufft_library.hpp"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/fft_path.hpp"

namespace hopscope::cuda {
namespace {

void check_cufft(cufftResult status, const char* action) {
  if (status == CUFFT_SUCCESS) return;
  const auto message = std::string("cuFFT could not ") + action + " (error " + std::to_string(status) + ")";
  if (status != CUFFT_ALLOC_FAILED) throw BackendError(message);
  cudaGetLastError();  // Otherwise the next launch would report this failure as its own.
  throw OutOfMemory(message);
}

/// An in-place complex transform of a fixed batch. It depends on the size alone, so a new hop or view reuses it.
class Plan {
 public:
  Plan(int points, std::size_t batch_bytes)
      : points_(points), batch_(static_cast<int>(std::max<std::size_t>(1, batch_bytes / sizeof(float2) / points))) {
    check_cufft(cufft().set_auto_allocation(handle_.id, 0), "make a plan");
    check_cufft(cufft().make_plan(handle_.id, points, CUFFT_C2C, batch_, &work_bytes_), "make a plan");
  }

  int points() const { return points_; }
  std::int64_t batch() const { return batch_; }

  /// Runs over whole batches, so `data` must have room for `items` rounded up to one.
  void run(float2* data, std::int64_t items, DeviceMemory& work, const Stream& stream) const {
    check_cufft(cufft().set_stream(handle_.id, stream.get()), "use a stream");
    if (work_bytes_ > 0) check_cufft(cufft().set_work_area(handle_.id, work.reserve(work_bytes_)), "use its work area");
    for (std::int64_t item = 0; item < items; item += batch_) {
      float2* at = data + item * points_;
      check_cufft(cufft().transform(handle_.id, at, at, CUFFT_FORWARD), "transform");
    }
  }

 private:
  struct Handle {
    Handle() { check_cufft(cufft().create(&id), "start"); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { destroy(id); }
    decltype(&cufftDestroy) destroy = cufft().destroy;
    cufftHandle id = 0;
  };

  Handle handle_;
  int points_;
  int batch_;
  std::size_t work_bytes_ = 0;
};

/// Window kernel, cuFFT, pooling kernel. Batches are small enough to stay in the L2 cache from the first to the last,
/// and take turns on several streams, so that one's kernels fill the gaps between another's.
class CufftPath final : public FftPath {
 public:
  CufftPath(const Stream& stream, const CudaOptions& options)
      : stream_(stream), batch_bytes_(options.cufft_batch_bytes), lanes_(options.cufft_streams) {
    int cache_bytes = 0;
    check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, current_device()), "describe the device");
    if (batch_bytes_ == 0) batch_bytes_ = std::clamp(cache_bytes / 4, 8 << 20, 16 << 20);
  }

  bool takes(const ColumnJob& /*job*/) override {
    cufft();  // Where it is missing, that is better known before the samples are sent.
    return true;
  }

  std::vector<float> arrange(const Tapers& tapers) const override { return tapers.weights; }

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    transform(source, tile, [&](const Tile& part, const float2* batch, Lane& lane) {
      const PoolTarget of_part = advanced(target, part.columns.begin - tile.columns.begin);
      if (target.bank.bands != nullptr) {
        auto* const pieces = lane.pieces.reserve<float2>(part.columns.size() * part.span * target.bank.piece_count);
        return sum_batch_bands(source, part, batch, pieces, of_part, lane.stream);
      }
      (is_one_frame(target.kind) ? unpack_batch : pool_batch)(source, part, batch, of_part, lane.stream);
    });
  }

  void reassign(const FrameSource& source, FrameRange frames, const CellTarget& target) override {
    transform(source, {ColumnGrid::one_per_frame(source.frames.count), {frames.begin, frames.end}},
              [&](const Tile& part, const float2* batch, const Lane& lane) {
                CellTarget advanced_target = target;
                advanced_target.homes += part.columns.begin - frames.begin;
                reassign_batch({part.columns.begin, part.columns.end}, batch, advanced_target, lane.stream);
              });
  }

  int slowness() const override { return 4; }

  bool prepare(int fft_size) override { return plan_for(complex_points(fft_size, false)) != nullptr; }

 private:
  struct Lane {
    Stream stream;
    Event event;
    DeviceMemory batch;
    DeviceMemory work;
    DeviceMemory pieces;
  };

  template <class Consume>
  void transform(const FrameSource& source, const Tile& tile, Consume consume) {
    const auto plan = plan_for(complex_points(source.fft_size, source.samples.is_complex));
    const auto room = ceil_div(source.taper_count, plan->batch()) * plan->batch();
    for (auto& lane : lanes_) lane.event.order(stream_, lane.stream);
    std::size_t turn = 0;
    for_each_tile(tile, room / source.taper_count, [&](const Tile& part) {
      if (part.skip == tile.skip) ++turn;  // The pieces of one column must follow each other.
      Lane& lane = lanes_[turn % lanes_.size()];
      const auto points = room * plan->points();
      auto* batch = lane.batch.reserve<float2>(std::max<std::size_t>(points, batch_bytes_ / sizeof(float2)));
      window_batch(source, part, batch, lane.stream);
      plan->run(batch, part.columns.size() * part.span * source.taper_count, lane.work, lane.stream);
      consume(part, batch, lane);
    });
    for (auto& lane : lanes_) lane.event.order(lane.stream, stream_);
  }

  std::shared_ptr<const Plan> plan_for(int points) {
    constexpr std::size_t most_plans = 16;
    {
      const std::scoped_lock lock(plans_mutex_);
      for (const auto& plan : plans_) {
        if (plan->points() == points) return plan;
      }
    }
    auto plan = std::make_shared<const Plan>(points, batch_bytes_);  // Slow, so other sizes must not wait for it.
    const std::scoped_lock lock(plans_mutex_);
    plans_.push_front(plan);
    if (plans_.size() > most_plans) plans_.pop_back();
    return plan;
  }

  const Stream& stream_;
  std::size_t batch_bytes_;
  std::vector<Lane> lanes_;
  std::mutex plans_mutex_;
  std::deque<std::shared_ptr<const Plan>> plans_;
};

}  // namespace

std::unique_ptr<FftPath> make_cufft_path(const Stream& stream, const CudaOptions& options) {
  return std::make_unique<CufftPath>(stream, options);
}

}  // namespace hopscope::cuda
