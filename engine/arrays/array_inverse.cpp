#include "engine/arrays/array_inverse.hpp"

#include <fmt/core.h>

#include "engine/arrays/array_frames.hpp"
#include "engine/arrays/sample_array.hpp"
#include "engine/inverse/inverse.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

/// Some samples of one row, or several whole rows.
struct InversePart {
  SampleRange samples;
  Range rows;
  FrameRange frames;
};

/// Each part writes its own samples.
class InverseReducer final : public Reducer<InversePart, bool> {
 public:
  struct Work {
    SpectrumArray spectra;
    FrameGrid grid;
    const Buffer& window;
    std::shared_ptr<const Tapers> no_window;
    float* out;
    std::int64_t length;
  };

  explicit InverseReducer(Work work) : work_(std::move(work)) {}

  ScanPlan plan(const Backend& backend) const override {
    const Signal none = SampleArray().row(0);  // It reads spectra, and no samples.
    return {none, {}, {}, backend.is_gpu() ? 0 : 2};
  }

  std::optional<InversePart> next_part(const PartAdvice& advice) override {
    if (next_row_ >= work_.spectra.rows) return std::nullopt;
    const FrameGrid& grid = work_.grid;
    // Enough that few frames are transformed twice, and for a GPU enough to
    // repay the launches.
    const std::int64_t overlapping = ceil_div(grid.size, grid.hop);
    const std::int64_t part_frames =
        std::max<std::int64_t>(overlapping, (advice.is_for_gpu ? 1 << 23 : 1 << 19) / grid.size);
    if (const std::int64_t rows = part_frames / std::max(grid.count, work_.length / grid.hop); rows > 0) {
      const Range some = Range{next_row_, next_row_ + rows}.within({0, work_.spectra.rows});
      next_row_ = some.end;
      return InversePart{{0, work_.length}, some, {0, grid.count}};
    }

    const SampleRange samples(next_sample_, std::min(work_.length, next_sample_ + part_frames * grid.hop));
    const std::int64_t first =
        std::clamp<std::int64_t>((samples.begin - grid.first_sample) / grid.hop - overlapping, 0, grid.count - 1);
    const std::int64_t end = std::clamp(ceil_div(samples.end - grid.first_sample, grid.hop), first + 1, grid.count);
    const InversePart part{samples, {next_row_, next_row_ + 1}, {first, end}};
    next_sample_ = samples.end % work_.length;
    if (next_sample_ == 0) ++next_row_;
    return part;
  }

  bool reduce(const InversePart& part, const FrameReader& reader) const override {
    Backend& backend = reader.backend();
    auto& kernels = backend.kernels<InverseKernels>();
    const InverseJob job{
        .grid = work_.grid, .frames = part.frames, .fft_size = work_.grid.size, .clips = part.rows.size()};
    const std::int64_t count = job.clips * job.frames.size();
    const float* const first =
        work_.spectra.data + (part.rows.begin * job.grid.count + job.frames.begin) * job.spectrum_floats();

    const auto unfolded = backend.allocate(count * job.fft_size, Buffer::Contents::undefined);
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): without a mask
    // they are only read.
    kernels.unfold(job, {}, *backend.borrow(const_cast<float*>(first)), *unfolded);
    const auto transformed = reader.columns(job_for_unfolded(unfolded, count, work_.no_window), {0, count});
    kernels.join_frames(job, *transformed, work_.window, part.samples,
                        *backend.borrow(work_.out + part.rows.begin * work_.length + part.samples.begin));
    return true;
  }

  void merge(const InversePart& /*part*/, bool&& /*is_written*/) override {}

 private:
  Work work_;
  std::int64_t next_row_ = 0;
  std::int64_t next_sample_ = 0;
};

}  // namespace

ArrayInverse::ArrayInverse(const Analysis& analysis) : analysis_(analysis) {
  validate(analysis);
  const DualWindow dual = DualWindow::of(analysis);
  dual.require_every_sample(analysis);
  window_ = centred_in_fft(*unscaled_taper(dual.window, analysis.fft_size()));
  no_window_ = unscaled_taper(std::vector<double>(analysis.fft_size(), 1), analysis.fft_size());
}

std::int64_t ArrayInverse::length_of(std::int64_t frames, std::int64_t bins) const {
  if (const int wanted = analysis_.bins(FrequencyAxis::of_real(1)); bins != wanted) {
    throw UsageError({Setting{"size"}, fmt::format(" gives {} bins, but these spectra have {}. "
                                                   "Their shape must be (..., frames, bins).",
                                                   wanted, bins)});
  }
  if (frames == 0) throw UsageError("The spectra have no frames.");
  const FrameGrid grid = array_frames(analysis_, 0);
  return grid.samples({0, frames}).end + grid.first_sample;
}

void ArrayInverse::run(const SpectrumArray& spectra, float* out, std::int64_t length, Backend& backend,
                       const std::stop_token& stop) const {
  FrameGrid grid = array_frames(analysis_, 0);
  grid.count = spectra.frames;
  const auto window = backend.allocate(window_->weights.size(), Buffer::Contents::undefined);
  window->write(0, window_->weights);
  InverseReducer reducer({spectra, grid, *window, no_window_, out, length});
  scan(backend, reducer, stop);
}

}  // namespace hopscope
