#include "engine/source/calibration.hpp"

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

bool are_equivalent(const SharedCalibration& a, const SharedCalibration& b) {
  return a == b || (have_one_unit(a, b) && a->offset_db == b->offset_db && a->response == b->response);
}

CalibrationMap::CalibrationMap(std::vector<Step> steps) : first_(steps.at(0).calibration) {
  const auto repeats = [](const Step& a, const Step& b) { return are_equivalent(a.calibration, b.calibration); };
  steps.erase(std::unique(steps.begin(), steps.end(), repeats), steps.end());
  steps_ = std::make_shared<const std::vector<Step>>(std::move(steps));
}

const SharedCalibration& CalibrationMap::at(std::int64_t sample) const {
  if (!steps_) return first_;
  const auto next = std::ranges::upper_bound(*steps_, sample, {}, &Step::first_sample);
  return next == steps_->begin() ? first_ : std::prev(next)->calibration;
}

std::vector<CalibrationMap::Part> CalibrationMap::parts_of(Range samples) const {
  std::vector<Part> parts{{samples, at(samples.begin)}};
  if (!steps_) return parts;
  for (auto step = std::ranges::upper_bound(*steps_, samples.begin, {}, &Step::first_sample);
       step != steps_->end() && step->first_sample < samples.end; ++step) {
    parts.back().samples.end = step->first_sample;
    parts.push_back({{step->first_sample, samples.end}, step->calibration});
  }
  return parts;
}

}  // namespace hopscope
