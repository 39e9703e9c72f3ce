#include "engine/levels/band_histograms.hpp"

#include <cmath>

namespace hopscope {

void BandHistograms::add(std::span<const float> levels_db, double weight) {
  total_weight_ += weight;
  for (std::size_t band = 0; band < bands_.size(); ++band) {
    auto& [first_step, weights] = bands_[band];
    const std::int64_t step = std::lrint(levels_db[band] * steps_per_db);
    if (weights.empty()) first_step = step;
    if (step < first_step) {
      weights.insert(weights.begin(), first_step - step, 0);
      first_step = step;
    }
    if (step - first_step >= std::ssize(weights)) weights.resize(step - first_step + 1);
    weights[step - first_step] += weight;
  }
}

float BandHistograms::level_past(std::size_t band, double weight) const {
  const auto& [first_step, weights] = bands_[band];
  std::int64_t index = 0;
  for (double reached = weights[0]; reached <= weight && index + 1 < std::ssize(weights);) reached += weights[++index];
  return static_cast<float>(first_step + index) / steps_per_db;
}

double BandHistograms::weight_from(std::size_t band, int db) const {
  const auto& [first_step, weights] = bands_[band];
  const std::int64_t first = std::int64_t{db} * steps_per_db - first_step;
  const Range own = Range{first, first + steps_per_db}.within({0, std::ssize(weights)});
  double sum = 0;
  for (auto index = own.begin; index < own.end; ++index) sum += weights[index];
  return sum;
}

}  // namespace hopscope
