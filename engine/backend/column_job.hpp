#pragma once

#include <memory>
#include <optional>

#include "engine/dsp/grid.hpp"
#include "engine/dsp/reassignment.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// All that a back end needs to turn frames into columns. A column holds the power of its frames, pooled, unless the
/// job is complex or a reassignment.
struct ColumnJob {
  Signal signal;
  std::shared_ptr<const Tapers> tapers;
  FrameGrid frames;
  ColumnGrid grid;
  Pool pool = Pool::max;
  int values = 0;  ///< Floats per column: the lowest bins, or the pixel rows of a reassignment from the bottom up.
  std::optional<Reassignment> reassignment;
  /// The signal's, as they were when the job was planned. A FrameReader minds them, and a back end does not.
  /// Null where the frames have been laid around them already.
  SharedGaps gaps = nullptr;
  /// Each column is the DFT of one frame under the one taper: a real and then an imaginary part for each bin.
  bool is_complex = false;

  /// The same frames, each as a complex column with all its bins.
  ColumnJob as_complex() const {
    ColumnJob job = *this;
    job.grid = ColumnGrid::one_per_frame(frames.count);
    job.values = 2 * (tapers->fft_size / 2 + 1);
    job.is_complex = true;
    return job;
  }

  /// Samples that go through an FFT for one column: the measure of work.
  double work_per_column() const {
    return static_cast<double>(grid.frames_per_column) * tapers->fft_size * tapers->count;
  }
  /// The frames that these columns depend on.
  FrameRange frames_of(ColumnRange columns) const {
    if (reassignment) return reassignment->frames(reassignment->cells(columns), frames.count);
    return grid.frames(columns);
  }
};

/// One column for each frame, with all its bins. Throws Cancelled.
inline ColumnJob frame_job(const Signal& signal, const Analysis& analysis, std::int64_t hop,
                           const std::stop_token& stop = {}) {
  const auto frames = FrameGrid::of(signal.length, analysis.size, hop, analysis.centered);
  return {.signal = signal,
          .tapers = tapers_for(analysis, signal.rate_hz(), stop),
          .frames = frames,
          .grid = ColumnGrid::one_per_frame(frames.count),
          .pool = analysis.pool,
          .values = analysis.bins(),
          .gaps = signal.recording->gaps()};
}

}  // namespace hopscope
