#include "engine/cpu/cpu_backend.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "engine/base/errors.hpp"
#include "engine/base/parallel.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/cpu/column_method.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/render/picture.hpp"

namespace hopscope {
namespace {

/// The SIMD kernel still wins past this size, but each thread would need tens of megabytes for its lanes.
constexpr int largest_simd_size = 65536;

float* floats_of(Buffer& buffer) { return static_cast<HostBuffer&>(buffer).data(); }

void subtract_median(std::span<float> row) {
  std::vector<float> levels;
  std::copy_if(row.begin(), row.end(), std::back_inserter(levels), [](float db) { return db > floor_db; });
  if (levels.empty()) return;
  const auto middle = levels.begin() + std::ssize(levels) / 2;
  std::nth_element(levels.begin(), middle, levels.end());
  for (float& db : row) db = above_background(db, *middle);
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(CpuKernel kernel) : kernel_(kernel) {}

  bool is_gpu() const override { return false; }
  std::string description() const override { return fmt::format("{} threads, {}", core_count(), cpu::simd_name()); }
  std::size_t column_budget_bytes() const override { return std::size_t{384} << 20; }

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

  std::shared_ptr<Buffer> allocate(std::size_t floats, Contents contents) override {
    return std::make_shared<HostBuffer>(floats, contents);
  }

  StageTimes analyse(const ColumnJob& job, Range columns, Buffer& out, std::int64_t first_slot,
                     const std::stop_token& stop, const Progress& progress) override {
    const Stopwatch stopwatch;
    const auto fft = fft_of_size(job.tapers->fft_size);
    const auto plan = job.reassignment ? cpu::plan_reassigned_method(job, *fft) : cpu::plan_power_method(job, *fft);
    // Each thread holds about ten floats per sample of the FFT; this keeps the largest sizes within 512 MB.
    const int most_threads = std::max(1, (1 << 27) / 10 / job.tapers->fft_size / fft->lanes());
    std::vector<std::unique_ptr<cpu::ColumnMethod>> methods(available_threads());
    const auto tasks = ceil_div(columns.size(), plan.columns_per_task);
    const auto compute = [&](std::int64_t task, int worker) {
      if (!methods[worker]) methods[worker] = plan.make(job, *fft);
      const auto skipped = task * plan.columns_per_task;
      methods[worker]->compute(
          columns.within({columns.begin + skipped, columns.begin + skipped + plan.columns_per_task}),
          floats_of(out) + (first_slot + skipped) * job.values, stop);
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

  void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) override {
    // A strip a cache line wide reads a few columns in order and writes whole lines.
    constexpr std::int64_t strip_pixels = 16;
    const std::vector<float> silence(job.values);
    parallel_for(ceil_div(std::ssize(job.slots), strip_pixels), [&](std::int64_t strip, int) {
      const Range pixels = Range{0, std::ssize(job.slots)}.within({strip * strip_pixels, (strip + 1) * strip_pixels});
      std::array<const float*, strip_pixels> sources{};
      sources.fill(silence.data());
      for (auto x = pixels.begin; x < pixels.end; ++x) {
        if (job.slots[x] >= 0)
          sources.at(x - pixels.begin) = columns.host_data() + std::int64_t{job.slots[x]} * job.values;
      }
      float* line = floats_of(picture) + job.first_x + pixels.begin;
      for (const RowBins row : job.rows) {
        std::array<float, strip_pixels> powers{};
        for (int bin = row.first; bin < row.end; ++bin) {
          for (int i = 0; i < strip_pixels; ++i) powers[i] = std::max(powers[i], sources[i][bin]);
        }
        for (int i = 0; i < pixels.size(); ++i) line[i] += row.weight * powers[i];
        line += job.width;
      }
    });
  }

  LevelHistogram finish(Buffer& picture, int width, int height, Background background) override {
    std::vector<LevelHistogram> histograms(available_threads());
    parallel_for(height, [&](std::int64_t y, int worker) {
      const std::span row(floats_of(picture) + y * width, width);
      cpu::to_db(row.data(), row.size());
      if (background == Background::subtract) subtract_median(row);
      auto& counts = histograms[worker].counts;
      for (const float db : row) ++counts[LevelHistogram::bin_of(db)];
    });
    LevelHistogram total;
    for (const auto& histogram : histograms) total += histogram;
    return total;
  }

  std::unique_ptr<TextureLink> link_texture(unsigned /*texture*/) override {
    throw BackendError("the picture is in host memory");
  }

 private:
  bool uses_simd(int size) const {
    return cpu::suits_lane_fft(size) &&
           (kernel_ == CpuKernel::simd || (kernel_ == CpuKernel::fastest && size <= largest_simd_size));
  }

  std::shared_ptr<const cpu::FrameFft> fft_of_size(int size) {
    constexpr std::size_t most_plans = 24;
    const std::scoped_lock lock(mutex_);
    if (ffts_.size() >= most_plans && !ffts_.contains(size)) ffts_.clear();
    auto& fft = ffts_[size];
    if (!fft && uses_simd(size)) fft = cpu::make_lane_fft(size);
    if (!fft) fft = cpu::make_fftw_fft(size);
    return fft;
  }

  CpuKernel kernel_;
  std::mutex mutex_;
  std::map<int, std::shared_ptr<const cpu::FrameFft>> ffts_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(CpuKernel kernel) { return std::make_shared<CpuBackend>(kernel); }

}  // namespace hopscope
