#include "engine/audio/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace hopscope {

double Response::db_at(double hz) const {
  if (points.empty()) return 0;
  const auto above = std::ranges::upper_bound(points, hz, {}, &Point::hz);
  if (above == points.begin()) return points.front().db;
  if (above == points.end()) return points.back().db;
  const Point below = *std::prev(above);
  return std::lerp(below.db, above->db, (hz - below.hz) / (above->hz - below.hz));
}

double Response::correction_at(double hz) const { return points.empty() ? 1 : std::pow(10, -db_at(hz) / 10); }

}  // namespace hopscope
