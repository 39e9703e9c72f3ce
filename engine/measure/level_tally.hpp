#pragma once

#include <functional>

#include "engine/measure/band_levels.hpp"
#include "engine/measure/level_spread.hpp"

namespace hopscope {

/// Samples that follow one another without a break: in one interval, one recorded stretch and one calibration.
struct LevelPiece {
  std::int64_t interval = 0;  ///< Counted from 0.
  Range samples;
  SharedCalibration calibration;
};

/// Cuts a request's time into intervals, and makes their levels from the mean squares of their frames.
class LevelTally {
 public:
  using Listener = std::function<void(const IntervalLevels&)>;

  /// Both must outlive it. Throws UsageError where the box lies outside the signal.
  LevelTally(const LevelsRequest& request, const Listener& on_interval);

  /// Calls `visit` with the pieces of each interval that holds a recording, in order. The cost follows what was
  /// recorded, however long the gaps are.
  void for_each_interval(const std::function<void(const std::vector<LevelPiece>&)>& visit) const;
  double fraction_at(std::int64_t sample) const;

  /// A frame of a piece, with a mean square for each band. They must come in order of time.
  void add(const LevelPiece& piece, const float* powers, double weight);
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

  std::int64_t sample_at(double seconds) const;
  double start_of(std::int64_t interval) const;
  Range samples_of(std::int64_t interval) const {
    return {sample_at(start_of(interval)), sample_at(start_of(interval + 1))};
  }
  std::int64_t interval_at(std::int64_t sample) const;

  const LevelsRequest& request_;
  const Listener& on_interval_;
  Box box_;
  std::int64_t interval_ = -1;  ///< The one that is being summed.
  IntervalLevels times_;
  Sums of_interval_;
  Sums overall_;
  bool has_one_unit_ = true;
};

// The two methods. Each is one file, and throws FileError or Cancelled.
void tally_energy(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
                  const Progress& progress);
void tally_welch(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
                 const Progress& progress);

}  // namespace hopscope
