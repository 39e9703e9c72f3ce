#pragma once

#include "engine/backend/backend.hpp"
#include "engine/cpu/frame_fft.hpp"

namespace hopscope::cpu {

/// Walks along one run of frames per lane, all in step, and transforms them. Successive frames overlap, so each
/// sample is read and interleaved once. One thread owns a walker.
class FrameWalker {
 public:
  /// Runs may be longer than `usual_run`, which only sizes its buffers. It holds `spare_samples` past each frame's end.
  FrameWalker(const ColumnJob& job, const FrameFft& fft, std::int64_t usual_run, int spare_samples = 0);

  /// Lanes without a run, or past the end of theirs, give finite values that mean nothing.
  void start(std::span<const Range> runs);
  /// Moves on to each run's next frame, or to its first. False after the longest run's last.
  bool next(const std::stop_token& stop);
  /// How far into its run each lane is, from 0.
  std::int64_t step() const { return step_; }
  /// The frames may be moved on by up to the spare samples.
  void transform(int taper, Spectra& out, int later_samples = 0);

  double read_ms() const { return read_ms_; }

 private:
  void refill(const std::stop_token& stop);
  /// Reads `count` samples of each lane into its row, from `at` samples into its run.
  void read_rows(std::int64_t at, std::int64_t count, float* rows, const std::stop_token& stop);

  const ColumnJob& job_;
  const FrameFft& fft_;
  int spare_samples_;
  std::int64_t sample_floats_;  ///< In one lane.
  std::int64_t steps_per_fill_;
  Floats rows_;
  std::unique_ptr<float[]> stretch_;  ///< Samples that several lanes share.
  Floats interleaved_;
  Floats scratch_;
  std::vector<Range> runs_;
  std::int64_t steps_ = 0;
  std::int64_t step_ = 0;
  Range held_;  ///< What interleaved_ holds, in samples from each run's start.
  double read_ms_ = 0;
};

/// Cuts a range into this many nearly equal runs; some may be empty.
std::vector<Range> split_evenly(Range range, int parts);

}  // namespace hopscope::cpu
