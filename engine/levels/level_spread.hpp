#pragma once

#include <optional>

#include "engine/levels/band_histograms.hpp"

namespace hopscope {

/// Percentiles of each band's levels over any number of frames, in bounded memory. Up to a few thousand frames they are
/// NumPy's; beyond that they come from histograms, and are true to 0.05 dB.
class LevelSpread {
 public:
  explicit LevelSpread(std::size_t bands) : bands_(bands) {}

  /// One frame: a level for each band.
  void add(std::span<const float> levels_db);
  /// The levels that these shares of the frames, from 0 to 100, stay under: [percent][band]. There must be a frame, and
  /// none is left afterwards.
  std::vector<std::vector<float>> take_percentiles(std::span<const double> percents);

 private:
  double rank_of(double percent) const { return percent / 100 * static_cast<double>(frames_ - 1); }
  void read_sorted(std::span<const double> percents, std::vector<std::vector<float>>& out) const;

  std::size_t bands_;
  std::int64_t frames_ = 0;
  std::vector<float> levels_db_;              ///< [frame][band].
  std::optional<BandHistograms> histograms_;  ///< In place of the levels once they are many.
};

}  // namespace hopscope
