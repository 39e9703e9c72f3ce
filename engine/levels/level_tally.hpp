#pragma once

#include <functional>

#include "engine/levels/band_levels.hpp"
#include "engine/levels/fast_meter.hpp"
#include "engine/levels/intervals.hpp"
#include "engine/levels/level_spread.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {

/// Samples that follow one another without a break: in one interval, one recorded stretch and one calibration.
struct LevelPiece {
  std::int64_t interval = 0;  ///< Counted from 0.
  SampleRange samples;
  SharedCalibration calibration;
};

/// Cuts a request's time into intervals, and makes their levels from the mean squares of their frames.
class LevelTally {
 public:
  using Listener = std::function<void(const IntervalLevels&)>;

  /// Both must outlive it. Throws UsageError where the box lies outside the signal.
  LevelTally(const LevelsRequest& request, const Listener& on_interval);

  const LevelsRequest& request() const { return request_; }
  /// For a reducer that works on one part at a time.
  ScanPlan plan() const { return {request_.signal, samples_, Workload::of(request_.main_frames())}; }
  /// The pieces of the next interval that holds a recording, or none after the last. The cost follows what was
  /// recorded, however long the gaps are.
  std::vector<LevelPiece> next_interval();

  /// A frame of a piece, with a mean square for each band. They must come in order of time.
  void add(const LevelPiece& piece, const float* powers, double weight);
  /// After the piece's frames.
  void add(const LevelPiece& piece, const CellSquares& cells, bool follows) {
    meter_.add(cells, piece.samples, follows, piece.calibration);
  }
  CellShape cell_shape() const { return meter_.shape(); }
  /// Passes on the last interval, and returns what scan_levels does.
  std::optional<IntervalLevels> finish();

 private:
  /// The frames of one interval, or of all.
  class Sums {
   public:
    Sums(std::size_t bands, const std::vector<double>& percents) : percents_(percents), sums_(bands), spread_(bands) {}
    bool empty() const { return weight_ == 0; }
    /// That of the first frame. Later ones are converted to it, and so must have its unit.
    const SharedCalibration& calibration() const { return calibration_; }
    void add(const float* powers, double weight, const SharedCalibration& calibration);
    /// Leaves it empty.
    IntervalLevels take(IntervalLevels times);

   private:
    std::vector<double> percents_;
    std::vector<double> sums_;
    LevelSpread spread_;
    std::vector<float> levels_db_;
    double weight_ = 0;
    SharedCalibration calibration_;
  };

  std::vector<LevelPiece> pieces_of(std::int64_t interval) const;
  void pass_on(IntervalLevels times);

  const LevelsRequest& request_;
  const Listener& on_interval_;
  Intervals intervals_;
  SampleRange samples_;
  SharedGaps gaps_;
  std::vector<Range> stretches_;  ///< The recorded ones among those samples.
  std::size_t next_stretch_ = 0;
  std::int64_t next_interval_ = 0;
  std::int64_t interval_ = -1;  ///< The one that is being summed.
  IntervalLevels times_;
  Sums of_interval_;
  Sums overall_;
  FastMeter meter_{request_.signal.frequencies()};
  bool has_one_unit_ = true;
};

// The two methods, which feed a tally. Each is one file.
std::unique_ptr<AnyReducer> make_energy_reducer(LevelTally& tally);
std::unique_ptr<AnyReducer> make_welch_reducer(LevelTally& tally);

}  // namespace hopscope
