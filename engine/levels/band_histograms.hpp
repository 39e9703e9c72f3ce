#pragma once

#include <span>
#include <vector>

#include "engine/base/range.hpp"

namespace hopscope {

/// How often, or for how long, each band has had each level, to a tenth of a dB. Its memory follows the range of the
/// levels, and not their number.
class BandHistograms {
 public:
  static constexpr int steps_per_db = 10;

  explicit BandHistograms(std::size_t bands) : bands_(bands) {}

  /// A level for each band.
  void add(std::span<const float> levels_db, double weight);
  double total_weight() const { return total_weight_; }
  /// The lowest level up to which there is more than this weight, or else the highest. There must be some.
  float level_past(std::size_t band, double weight) const;
  /// Of the levels from this whole dB up to the next.
  double weight_from(std::size_t band, int db) const;

 private:
  struct Band {
    std::int64_t first_step = 0;
    std::vector<double> weights;
  };

  std::vector<Band> bands_;
  double total_weight_ = 0;
};

}  // namespace hopscope
