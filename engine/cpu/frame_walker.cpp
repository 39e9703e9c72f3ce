#include "engine/cpu/frame_walker.hpp"

#include <cstring>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/cpu/spectrum_ops.hpp"

namespace hopscope::cpu {
namespace {

/// Floats per lane and read: few enough for the second-level cache, enough to hide the cost of a system call.
constexpr std::int64_t read_floats = 4096;
constexpr std::int64_t row_pitch = read_floats + 16;

std::int64_t steps_per_fill(const FrameGrid& frames, int lanes) {
  const std::int64_t samples = std::max<std::int64_t>(lanes == 1 ? 8 * read_floats : read_floats, frames.size / 2);
  return std::max<std::int64_t>(1, samples / frames.hop);
}

}  // namespace

FrameWalker::FrameWalker(const ColumnJob& job, const FrameFft& fft, std::int64_t usual_run, int spare_samples)
    : job_(job),
      fft_(fft),
      spare_samples_(spare_samples),
      sample_floats_(job.signal.values_per_sample()),
      steps_per_fill_(std::min(steps_per_fill(job.frames, fft.lanes()), std::max<std::int64_t>(1, usual_run))),
      rows_(fft.lanes() > 1 ? row_pitch * fft.lanes() : 0),
      stretch_(std::make_unique_for_overwrite<float[]>(rows_.size())),
      interleaved_(((steps_per_fill_ - 1) * job.frames.hop + job.tapers->fft_size + spare_samples) * sample_floats_ *
                   fft.lanes()),
      scratch_(fft.scratch_floats()) {}

void FrameWalker::start(std::span<const Range> runs) {
  runs_.assign(runs.begin(), runs.end());
  steps_ = 0;
  for (const Range run : runs) steps_ = std::max(steps_, run.size());
  step_ = -1;
  held_ = {};
}

bool FrameWalker::next(const std::stop_token& stop) {
  if (++step_ >= steps_) return false;
  if (step_ % steps_per_fill_ == 0) refill(stop);
  return true;
}

void FrameWalker::refill(const std::stop_token& stop) {
  throw_if_stopped(stop);
  const int lanes = fft_.lanes();
  const auto& frames = job_.frames;
  const Range wanted{step_ * frames.hop,
                     (std::min(step_ + steps_per_fill_, steps_) - 1) * frames.hop + frames.size + spare_samples_};
  const auto kept = wanted.within(held_).size();
  const std::int64_t pitch = sample_floats_ * lanes;
  if (kept > 0) {
    std::memmove(interleaved_.data(), interleaved_.data() + (wanted.begin - held_.begin) * pitch,
                 kept * pitch * sizeof(float));
  }
  held_ = wanted;
  const auto piece = lanes == 1 ? wanted.size() : read_floats / sample_floats_;
  for (auto at = wanted.begin + kept; at < wanted.end; at += piece) {
    const auto count = std::min(piece, wanted.end - at);
    float* to = interleaved_.data() + (at - wanted.begin) * pitch;
    const Stopwatch reading;
    read_rows(at, count, lanes == 1 ? to : rows_.data(), stop);
    read_ms_ += reading.elapsed_ms();
    if (lanes > 1) interleave(rows_.data(), row_pitch, lanes, count * sample_floats_, to);
  }
}

void FrameWalker::read_rows(std::int64_t at, std::int64_t count, float* rows, const std::stop_token& stop) {
  const auto start_of = [&](Range run) { return job_.frames.start(run.begin) + at; };
  // Where the lanes' samples overlap, as they do in a short recording, one read serves all.
  const SampleRange stretch{start_of(runs_.front()), start_of(runs_.back()) + count};
  const bool shared = !stretch.empty() && stretch.size() < std::ssize(runs_) * count;
  if (shared) job_.signal.read_values(stretch, stretch_.get());
  for (int lane = 0; lane < std::ssize(runs_); ++lane) {
    if (runs_[lane].size() <= step_) continue;
    throw_if_stopped(stop);  // On a slow disk each read is a wait.
    const SampleRange samples{start_of(runs_[lane]), start_of(runs_[lane]) + count};
    if (shared && samples.within(stretch) == samples) {
      std::copy_n(stretch_.get() + (samples.begin - stretch.begin) * sample_floats_, count * sample_floats_,
                  rows + lane * row_pitch);
    } else {
      job_.signal.read_values(samples, rows + lane * row_pitch);
    }
  }
}

void FrameWalker::transform(int taper, Spectra& out, int later_samples) {
  const auto offset = (step_ * job_.frames.hop + later_samples - held_.begin) * sample_floats_ * fft_.lanes();
  const int wanted_bins = job_.reassignment || is_one_frame(job_.kind)
                              ? job_.tapers->fft_size
                              : job_.values / (has_cross_sums(job_.kind) ? CrossSums::floats : 1);
  fft_.transform(interleaved_.data() + offset, job_.tapers->taper(taper), wanted_bins, scratch_, out);
}

std::vector<Range> split_evenly(Range range, int parts) {
  const auto length = ceil_div(range.size(), parts);
  std::vector<Range> runs(parts);
  for (int part = 0; part < parts; ++part) {
    runs[part] = range.within({range.begin + part * length, range.begin + (part + 1) * length});
  }
  return runs;
}

}  // namespace hopscope::cpu
