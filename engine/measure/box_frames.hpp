#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// Frames pooled into a bounded number of columns. A short run keeps a column for each frame.
class PooledFrames {
 public:
  PooledFrames(const FrameReader& reader, ColumnJob job, FrameRange frames, Pool pool);

  std::int64_t columns() const { return ceil_div(frames_.size(), per_column_); }
  bool keeps_each_frame() const { return per_column_ == 1; }
  FrameRange frames(std::int64_t column) const {
    return frames_.within({frames_.begin + column * per_column_, frames_.begin + (column + 1) * per_column_});
  }
  const float* column(std::int64_t index) const { return power_->host_data() + index * values_; }

 private:
  FrameRange frames_;
  std::int64_t values_;
  std::int64_t per_column_;
  std::shared_ptr<const Buffer> power_;  ///< On the host.
};

/// The spectra of a box: of the signal's own frames that lie wholly inside it, so that nothing before or after it
/// counts, and none moves with its edges. Where there are none, of one frame on its middle.
///
/// Those frames start anew after a gap. So a file has the same ones alone and on a timeline, whose gaps may be closed.
struct BoxFrames {
  Analysis analysis;    ///< The plain STFT.
  Box box;              ///< Cut to the signal.
  SampleRange samples;  ///< Never empty.
  BinRange bins;        ///< Never empty.
  FrameGrid own_grid;   ///< Of the signal's own frames. Its count means nothing.
  ColumnJob job;
  bool are_inside = false;  ///< False for that one frame.
  PooledFrames means;

  /// Throws UsageError for a box outside the signal, or in a gap.
  static BoxFrames of(const FrameReader& reader, const Signal& signal, const Analysis& analysis, const Box& box);

  double hz_per_bin() const { return job.signal.frequencies().hz_per_bin(analysis.fft_size()); }
  double hz_of(double bin) const { return job.signal.frequencies().hz_of_bin(bin, analysis.fft_size()); }
  /// The factor from a bin's power to its part in the mean square of the tapered frame, times the frame's length.
  double energy_factor(std::int64_t bin) const;
};

}  // namespace hopscope
