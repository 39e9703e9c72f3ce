#pragma once

#include <memory>
#include <optional>

#include "engine/dsp/cross_sums.hpp"
#include "engine/dsp/filter_bank.hpp"
#include "engine/dsp/grid.hpp"
#include "engine/dsp/reassignment.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// What a column holds. All kinds but the first take one taper.
enum class ColumnKind : std::uint8_t {
  pooled,   ///< The power of its frames, pooled or reassigned.
  power,    ///< One frame's power in all bins, or in the job's bands.
  db,       ///< The same in dB, down to floor_db. NaN stays NaN.
  complex,  ///< One frame's DFT: a real and then an imaginary part for each bin.
  cross,    ///< The CrossSums of its frames with the partner's.
  loudest,  ///< Likewise of the signal alone, keeping the loudest.
};
HOPSCOPE_HOST_DEVICE constexpr bool is_one_frame(ColumnKind kind) {
  return kind == ColumnKind::power || kind == ColumnKind::db || kind == ColumnKind::complex;
}
constexpr bool has_cross_sums(ColumnKind kind) { return kind == ColumnKind::cross || kind == ColumnKind::loudest; }

/// The second signal of cross sums.
struct Partner {
  Signal signal;
  int later_samples = 0;  ///< By how much its frames follow the first signal's.
};

/// Signals of one length that lie evenly spaced in a GPU's memory, of which a job's signal is the first. Each in turn
/// gives all the columns that are asked for.
struct Clips {
  std::int64_t count = 1;
  std::int64_t pitch_samples = 0;
};

/// All that a back end needs to turn frames into columns.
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
  ColumnKind kind = ColumnKind::pooled;
  std::optional<Partner> partner = std::nullopt;
  std::shared_ptr<const FilterBank> bands = nullptr;
  Clips clips = {};  ///< Only where each column is one frame.

  int all_bins() const { return signal.frequencies().bins(tapers->fft_size); }

  /// The same frames, each as a column of a kind that holds one.
  ColumnJob frame_by_frame(ColumnKind of_frame, std::shared_ptr<const FilterBank> bank = nullptr) const {
    ColumnJob job = *this;
    job.grid = ColumnGrid::one_per_frame(frames.count);
    job.kind = of_frame;
    job.values = bank ? bank->bands() : (of_frame == ColumnKind::complex ? 2 : 1) * all_bins();
    job.bands = std::move(bank);
    return job;
  }
  ColumnJob as_complex() const { return frame_by_frame(ColumnKind::complex); }

  /// The same columns as CrossSums of the lowest bins: with a partner, or else the loudest. The partner's gaps then
  /// count too, and so does what lies past its end.
  ColumnJob crossed_with(std::optional<Partner> other, int bins) const {
    ColumnJob job = *this;
    job.kind = other ? ColumnKind::cross : ColumnKind::loudest;
    job.values = CrossSums::floats * bins;
    if (gaps && other && other->signal.recording != signal.recording) {
      std::vector<Range> both = gaps->all();
      const SharedGaps of_other = other->signal.recording->gaps();
      both.insert(both.end(), of_other->all().begin(), of_other->all().end());
      if (other->signal.length < signal.length) both.push_back({other->signal.length, signal.length});
      job.gaps = std::make_shared<const Gaps>(std::move(both));
    }
    job.partner = std::move(other);
    return job;
  }

  /// Samples that go through an FFT for one column: the measure of work.
  double work_per_column() const {
    return static_cast<double>(grid.frames_per_column) * tapers->fft_size * tapers->count * (partner ? 2 : 1) *
           signal.values_per_sample();
  }
  /// The frames that these columns depend on.
  FrameRange frames_of(ColumnRange columns) const {
    if (reassignment) return reassignment->frames(reassignment->cells(columns), frames.count);
    return grid.frames(columns);
  }
};

/// Throws UsageError for a recording that was retuned, whose bins have no one frequency. See Recording::tunings.
inline void require_one_tuning(const Signal& signal) {
  if (!signal.recording->tunings().empty())
    throw UsageError("The receiver was retuned, and this needs a time or a band within one tuning.");
}

/// One column for each frame, with all its bins. Throws UsageError or Cancelled.
inline ColumnJob frame_job(const Signal& signal, const Analysis& analysis, std::int64_t hop,
                           const std::stop_token& stop = {}) {
  require_one_tuning(signal);
  const auto frames = FrameGrid::of(signal.length, analysis.size, hop, analysis.centered);
  return {.signal = signal,
          .tapers = tapers_for(analysis, signal.frequencies(), stop),
          .frames = frames,
          .grid = ColumnGrid::one_per_frame(frames.count),
          .pool = analysis.pool,
          .values = analysis.bins(signal.frequencies()),
          .gaps = signal.recording->gaps()};
}

}  // namespace hopscope
