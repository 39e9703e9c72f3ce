#include "engine/cpu/cpu_backend.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/cpu/column_method.hpp"
#include "engine/cpu/disk_lead.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

cpu::MethodPlan plan_for(const ColumnJob& job, const cpu::FrameFft& fft) {
  if (job.reassignment) return cpu::plan_reassigned_method(job, fft);
  if (has_cross_sums(job.kind)) return cpu::plan_cross_method(job, fft);
  return cpu::plan_frame_method(job, fft).value_or(cpu::plan_power_method(job, fft));
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(CpuKernel kernel)
      : Backend({.description = fmt::format("{} threads, {}", core_count(), cpu::simd_name()),
                 .column_budget_bytes = std::size_t{384} << 20}),
        kernel_(kernel) {}

  double estimate_column_ms(const ColumnJob& job) const override {
    const int size = job.tapers->fft_size;
    const double ns_per_sample = uses_simd(size) ? (size <= 4096 ? 0.7 : 1.4) : 3.0;
    const double work = job.work_per_column() * (job.reassignment ? 1.6 : 1) + 1.5 * size;

    // That covers reading one channel. The others lie between its samples, and must be read too.
    constexpr double ns_per_skipped_sample = 0.5;
    const auto span_samples = (job.grid.frames_per_column - 1) * job.frames.hop + job.frames.size;
    const auto skipped_samples = static_cast<double>(span_samples * (job.signal.recording->channels() - 1));
    return (work * ns_per_sample + skipped_samples * ns_per_skipped_sample) * 1e-6 / available_threads();
  }

  std::shared_ptr<Buffer> allocate(std::size_t floats, Buffer::Contents contents) override {
    return std::make_shared<HostBuffer>(floats, contents);
  }

  void load(const Signal& signal, SampleRange samples, Buffer& out, const std::stop_token& stop) override {
    constexpr std::int64_t step_samples = 1 << 18;
    parallel_for(ceil_div(samples.size(), step_samples), [&](std::int64_t step, int /*worker*/) {
      throw_if_stopped(stop);
      const std::int64_t first = samples.begin + step * step_samples;
      signal.read_values(samples.within({first, first + step_samples}),
                         HostBuffer::floats_of(out) + step * step_samples * signal.values_per_sample());
    });
  }

  StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot,
                     const std::stop_token& stop, const Progress& progress) override {
    const Stopwatch stopwatch;
    const auto fft =
        fft_for(job.tapers->fft_size, job.signal.is_complex() ? cpu::FftInput::complex : cpu::FftInput::real);
    const auto plan = plan_for(job, *fft);
    // Each thread holds about ten floats per sample of the FFT; this keeps the largest sizes within 512 MB.
    const int most_threads =
        std::max(1, (1 << 27) / 10 / job.tapers->fft_size / fft->lanes() / job.signal.values_per_sample());
    std::vector<std::unique_ptr<cpu::ColumnMethod>> methods(available_threads());
    const auto tasks = ceil_div(columns.size(), plan.columns_per_task);
    const cpu::DiskLead disk_lead(job, columns, plan.columns_per_task);
    const auto compute = [&](std::int64_t task, int worker) {
      disk_lead.start_task(task, stop);
      if (!methods[worker]) methods[worker] = plan.make(job, *fft);
      const auto skipped = task * plan.columns_per_task;
      methods[worker]->compute(
          columns.within({columns.begin + skipped, columns.begin + skipped + plan.columns_per_task}),
          HostBuffer::floats_of(out) + (first_slot + skipped) * job.values, stop);
      // Tasks start in order, and worker 0 is the calling thread.
      if (worker == 0) progress.report(static_cast<double>(task + 1) / static_cast<double>(tasks));
    };
    parallel_for(tasks, compute, most_threads);

    std::erase(methods, nullptr);
    StageTimes times;
    for (const auto& method : methods) times.read_ms += method->read_ms() / static_cast<double>(methods.size());
    times.analyse_ms = stopwatch.elapsed_ms() - times.read_ms;
    return times;
  }

 private:
  bool uses_simd(int size) const {
    return cpu::suits_lane_fft(size) &&
           (kernel_ == CpuKernel::simd || (kernel_ == CpuKernel::fastest && size <= cpu::largest_lane_size));
  }

  std::shared_ptr<const cpu::FrameFft> fft_for(int size, cpu::FftInput input) {
    constexpr std::size_t most_plans = 24;
    const std::scoped_lock lock(mutex_);
    if (ffts_.size() >= most_plans && !ffts_.contains({size, input})) ffts_.clear();
    auto& fft = ffts_[{size, input}];
    if (!fft && uses_simd(size)) fft = cpu::make_lane_fft(size, input);
    if (!fft) fft = cpu::make_fftw_fft(size, input);
    return fft;
  }

  CpuKernel kernel_;
  std::mutex mutex_;
  std::map<std::pair<int, cpu::FftInput>, std::shared_ptr<const cpu::FrameFft>> ffts_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(CpuKernel kernel) { return std::make_shared<CpuBackend>(kernel); }

}  // namespace hopscope
