#include "engine/dsp/level_spread.hpp"

#include <algorithm>
#include <utility>

#include "engine/dsp/levels.hpp"

namespace hopscope {
namespace {

constexpr int steps_per_db = 10;
constexpr int steps = 300 * steps_per_db;  ///< From the floor up. As many levels take as much memory.

}  // namespace

void LevelSpread::count(float db) {
  ++histogram_[std::clamp<std::int64_t>(std::lrint((db - floor_db) * steps_per_db), 0, steps - 1)];
}

void LevelSpread::add(float db) {
  if (++total_ <= steps) {
    is_sorted_ = false;
    return levels_db_.push_back(db);
  }
  if (histogram_.empty()) {
    histogram_.resize(steps);
    for (const float earlier_db : std::exchange(levels_db_, {})) count(earlier_db);
  }
  count(db);
}

void LevelSpread::clear() {
  levels_db_.clear();
  histogram_.clear();
  total_ = 0;
}

double LevelSpread::percentile(double percent) {
  const double rank = percent / 100 * static_cast<double>(total_ - 1);
  if (histogram_.empty()) {
    if (!std::exchange(is_sorted_, true)) std::ranges::sort(levels_db_);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(levels_db_[below], levels_db_[std::min(below + 1, levels_db_.size() - 1)],
                     rank - std::floor(rank));
  }
  int step = 0;
  for (double reached = histogram_[0]; reached <= rank;) reached += histogram_[++step];
  return floor_db + 1.0 * step / steps_per_db;
}

}  // namespace hopscope
