#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/render/backend.hpp"

/// One pass through a signal's columns, batch by batch, in flat memory.
namespace hopscope {

/// A sound that has been found, in the signal's seconds.
struct Match {
  Box box;
  float score = 0;
  int example = 0;  ///< Which of a search's examples it is like.
  Channel channel = {};

  bool operator==(const Match&) const = default;
};
using MatchListener = std::function<void(std::vector<Match> matches)>;

/// Columns are laid out from the start of each recorded stretch, in blocks. So nothing depends on where a batch ends.
struct ScanPlan {
  Signal signal;
  Analysis analysis;
  int pool = 1;    ///< Frames in a column.
  int values = 0;  ///< The lowest bins.
  std::int64_t block_columns = 0;
  std::int64_t spacing = 0;      ///< Empty columns on both sides of a section.
  bool uses_own_frames = false;  ///< The signal's, as `stft` gives them, in place of those from a stretch's start.

  std::int64_t step_samples() const { return pool * analysis.nominal_hop(); }
  /// Roughly, for these samples and one consumer.
  double estimate_ms(const Backend& backend, Range samples) const;
};

/// Some blocks of one stretch, with one more on each side where it goes on. Columns count within the batch.
struct Section {
  Range stretch;  ///< In samples.
  Range columns;
  Range own;                      ///< Without those two blocks, and with the spacing at an end of the stretch.
  std::int64_t first_sample = 0;  ///< Of its first column.

  double sample_of(double column, const ScanPlan& plan) const {
    return static_cast<double>(first_sample) +
           (column - static_cast<double>(columns.begin)) * static_cast<double>(plan.step_samples());
  }
};

struct ScanBatch {
  std::vector<Section> sections;
  std::vector<Range> blocks;
  std::int64_t columns = 0;
};

/// Gets a batch with its mean power, [column][value]. On the CPU, several threads call it at once.
using BatchConsumer = std::function<std::vector<Match>(const ScanBatch& batch, const Buffer& power)>;

/// Goes through the blocks that hold any of these samples. `found` is called in order of time, on this thread.
/// Throws FileError or Cancelled.
void scan(Backend& backend, const ScanPlan& plan, Range samples, const BatchConsumer& consume,
          const MatchListener& found, const std::stop_token& stop, const Progress& progress = {});

/// The samples of a box's time, within the signal.
Range samples_of(const Box& box, const Signal& signal);

}  // namespace hopscope
