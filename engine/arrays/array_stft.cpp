#include "engine/arrays/array_stft.hpp"

#include <fmt/core.h>

#include "engine/arrays/array_frames.hpp"
#include "engine/backend/buffer_recording.hpp"
#include "engine/scan/scan.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// What one trip to the GPU takes, of samples or of results.
constexpr std::int64_t gpu_part_floats = 1 << 20;

struct RowPart {
  SampleRange samples;
  std::int64_t row = 0;
  ColumnRange frames;
};

/// Each part writes its own frames.
class RowReducer final : public Reducer<RowPart, bool> {
 public:
  RowReducer(const SampleArray& array, ColumnJob of_first_row, float* out)
      : array_(array), job_(std::move(of_first_row)), out_(out) {}

  ScanPlan plan(const Backend& backend) const override {
    // A CPU gives many rows a core each, and a few rows all cores in turn.
    const bool is_side_by_side = backend.is_gpu() || array_.rows >= 4 * available_threads();
    return {job_.signal, {0, array_.length}, {}, is_side_by_side ? 2 : 0};
  }

  std::optional<RowPart> next_part(const PartAdvice& advice) override {
    if (next_frame_ == job_.frames.count) {
      next_frame_ = 0;
      ++next_row_;
    }
    if (next_row_ >= array_.rows) return std::nullopt;
    const std::int64_t gpu_frames =
        std::max<std::int64_t>(1, gpu_part_floats / std::max<std::int64_t>(job_.values, job_.frames.hop));
    const std::int64_t end =
        advice.is_for_gpu ? std::min(job_.frames.count, next_frame_ + gpu_frames) : job_.frames.count;
    const FrameRange frames(std::exchange(next_frame_, end), end);
    return RowPart{job_.frames.samples(frames), next_row_, {frames.begin, frames.end}};
  }

  bool reduce(const RowPart& part, const FrameReader& reader) const override {
    ColumnJob job = job_;
    job.signal = array_.row(part.row);
    float* const out = out_ + (part.row * job.frames.count + part.frames.begin) * job.values;
    if (reader.backend().is_gpu()) {
      reader.columns(job, part.frames)->read(0, {out, static_cast<std::size_t>(part.frames.size() * job.values)});
    } else {
      reader.write_columns(job, part.frames, *reader.backend().borrow(out), 0);
    }
    return true;
  }

  void merge(const RowPart& /*part*/, bool&& /*is_written*/) override {}

 private:
  const SampleArray& array_;
  ColumnJob job_;
  float* out_;
  std::int64_t next_row_ = 0;
  std::int64_t next_frame_ = 0;
};

ColumnKind kind_for(ArrayValues values) {
  if (values == ArrayValues::complex) return ColumnKind::complex;
  return values == ArrayValues::db ? ColumnKind::db : ColumnKind::power;
}

}  // namespace

ArrayStft::ArrayStft(const Analysis& analysis, ArrayValues values, const std::optional<MelBands>& mel,
                     bool is_for_complex)
    : analysis_(analysis) {
  validate(analysis);
  job_.signal = SampleArray{.is_complex = is_for_complex}.row(0);
  if (mel) require_real(job_.signal.frequencies(), "The mel scale");
  if (mel && values == ArrayValues::complex)
    throw UsageError({"Mel bands have no phase, so ", Setting{"values"}, " must be power or db."});
  const bool is_dbfs = values == ArrayValues::db && !mel;
  job_.tapers =
      centred_in_fft(is_dbfs ? *tapers_for(analysis, job_.signal.frequencies())
                             : *unscaled_taper(make_window(analysis.window, analysis.size), analysis.fft_size()));
  job_ = job_.frame_by_frame(kind_for(values),
                             mel ? std::make_shared<const FilterBank>(mel->filters(analysis.fft_size())) : nullptr);
}

std::int64_t ArrayStft::frames_in(std::int64_t length) const {
  if (length == 0) throw UsageError("The array has no samples.");
  const std::int64_t count = array_frames(analysis_, length).count;
  if (count > 0) return count;
  throw UsageError(
      {fmt::format("{} samples are less than one frame of {}. Use a smaller ", length, analysis_.fft_size()),
       Setting{"size"}, ", or centred frames."});
}

std::int64_t ArrayStft::empty_bands() const {
  std::int64_t count = 0;
  for (int band = 0; job_.bands && band < job_.bands->bands(); ++band)
    count += job_.bands->bins_of(band).empty() ? 1 : 0;
  return count;
}

ColumnJob ArrayStft::job_for(Signal signal) const {
  ColumnJob job = job_;
  job.frames = array_frames(analysis_, signal.length);
  job.grid = ColumnGrid::one_per_frame(job.frames.count);
  job.signal = std::move(signal);
  return job;
}

double ArrayStft::cpu_ms(const SampleArray& array, const Backend& cpu) const {
  const ColumnJob job = job_for(array.row(0));
  const double share_without_spectra = job.bands ? 0.6 : 1;  // The estimate includes writing a whole one.
  return cpu.estimate_column_ms(job) * share_without_spectra * static_cast<double>(array.rows * job.frames.count);
}

double ArrayStft::gpu_ms(const SampleArray& array) const {
  constexpr double call_ms = 1;
  constexpr double row_ms = 0.015;
  constexpr double bytes_per_ms_and_thread = 3e6;
  constexpr int most_useful_threads = 8;
  const auto sample_bytes = array.sample_bytes() / (array.type == SampleType::float64 ? 2 : 1);
  const auto row_bytes = static_cast<double>(array.length * sample_bytes +
                                             frames_in(array.length) * job_.values * std::int64_t{sizeof(float)});
  const double bytes_per_ms = bytes_per_ms_and_thread * std::min(available_threads(), most_useful_threads);
  return call_ms + static_cast<double>(array.rows) * (row_ms + row_bytes / bytes_per_ms);
}

void ArrayStft::run(const SampleArray& array, float* out, const Backends& backends, const std::stop_token& stop) const {
  const ColumnJob job = job_for(array.row(0));
  check_work(job.work_per_column() * static_cast<double>(array.rows * job.frames.count));
  RowReducer reducer(array, job, out);
  scan(backends, reducer, stop);
}

void ArrayStft::run_in_place(const SampleArray& array, float* out, Backend& gpu) const {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): a recording only
  // reads its buffer.
  const auto samples = gpu.borrow(const_cast<void*>(array.data));
  ColumnJob job = job_for(Signal::of(
      std::make_shared<BufferRecording>(samples, array.length, array.axis(1), array.type == SampleType::int16)));
  job.clips = {array.rows, array.row_stride_bytes / array.sample_bytes()};
  check_work(job.work_per_column() * static_cast<double>(array.rows * job.frames.count));
  const auto write = [&](const FrameReader& reader) {
    return reader.write_columns(job, {0, job.frames.count}, *gpu.borrow(out), 0);
  };
  scan_whole(gpu, job.signal, write, {});
}

}  // namespace hopscope
