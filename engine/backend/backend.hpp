#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "engine/backend/buffer.hpp"
#include "engine/backend/column_job.hpp"
#include "engine/base/progress.hpp"

namespace hopscope {

/// Where time went. The stages overlap, so each is its share of the elapsed time, and they add up to it.
struct StageTimes {
  double read_ms = 0;
  double upload_ms = 0;
  double analyse_ms = 0;
  double compose_ms = 0;
  std::int64_t frames = 0;  ///< Frames transformed; 0 where every column came from the cache.

  double total_ms() const { return read_ms + upload_ms + analyse_ms + compose_ms; }
  StageTimes& operator+=(const StageTimes& other) {
    read_ms += other.read_ms;
    upload_ms += other.upload_ms;
    analyse_ms += other.analyse_ms;
    compose_ms += other.compose_ms;
    frames += other.frames;
    return *this;
  }
};

/// What one feature computes from columns while they are in a back end's memory. The feature derives an interface from
/// this, with a `name` and a function `on_cpu()`, and implements that a second time in its folder's `cuda/`.
class Kernels {
 public:
  virtual ~Kernels() = default;
};

/// The CPU or a GPU: memory, and spectra in it. Only a FrameReader asks for the spectra.
///
/// Any thread may call, and each call sees the results of those before it. Failures of the device throw BackendError,
/// a lack of its memory OutOfMemory, and stop requests Cancelled.
class Backend {
 public:
  struct Facts {
    bool is_gpu = false;
    std::string description;
    std::size_t column_budget_bytes = 0;  ///< How much memory the cached columns of one picture may take.
  };

  explicit Backend(Facts facts) : facts_(std::move(facts)) {}
  virtual ~Backend() = default;

  const Facts& facts() const { return facts_; }
  bool is_gpu() const { return facts_.is_gpu; }
  const char* name() const { return is_gpu() ? "cuda" : "cpu"; }

  virtual std::shared_ptr<Buffer> allocate(std::size_t floats, Buffer::Contents contents) = 0;
  /// A buffer over memory of the back end's kind, which stays the caller's.
  virtual std::shared_ptr<Buffer> borrow(void* memory) {
    return std::make_shared<HostBuffer>(static_cast<float*>(memory));
  }
  /// Writes `columns` into consecutive places of `out`, from `first_slot` on.
  virtual StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot,
                             const std::stop_token& stop, const Progress& progress = {}) = 0;

  /// A rough cost of one column, which decides on previews and on how work is sliced.
  virtual double estimate_column_ms(const ColumnJob& job) const = 0;
  /// What it would take on top of that to bring these columns' samples to the device, from a file in the page cache.
  virtual double estimate_upload_ms(const ColumnJob& /*job*/, ColumnRange /*columns*/) const { return 0; }

  /// A feature's kernels for this back end's buffers.
  template <class FeatureKernels>
  FeatureKernels& kernels() {
    Kernels* const on_device = device_kernels(FeatureKernels::name);
    return on_device != nullptr ? static_cast<FeatureKernels&>(*on_device) : FeatureKernels::on_cpu();
  }

  // The rest concern only a back end with memory of its own.

  /// One like it for the caller alone, which works beside other threads' and keeps no samples for later. It may wait
  /// for one to be free. Null where this one is as good.
  virtual std::shared_ptr<Backend> borrow_helper(const std::stop_token& /*stop*/) { return nullptr; }
  /// Writes samples from within a signal to the start of one of its buffers.
  virtual void load(const Signal& signal, SampleRange samples, Buffer& out, const std::stop_token& /*stop*/) {
    signal.read_values(samples, HostBuffer::floats_of(out));
  }
  /// For one on a caller's stream, whose other calls must all be made from within `work`.
  virtual void with_its_device(const std::function<void()>& work) { work(); }
  /// Throws JobRefused for a feature that has none, whose work then moves to the CPU.
  virtual Kernels* device_kernels(std::string_view /*name*/) { return nullptr; }
  /// By all programs.
  virtual std::size_t device_bytes_in_use() const { return 0; }
  /// Makes in advance what the size slider's stops need. It may run while other threads analyse.
  virtual void prepare(const std::stop_token& /*stop*/) {}
  /// Drops copies of samples, so that the next analysis pays for its transfers again.
  virtual void forget_samples() {}

 private:
  Facts facts_;
};

}  // namespace hopscope
