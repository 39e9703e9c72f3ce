#include "engine/search/pattern.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hopscope {

Pattern Pattern::normalised() const {
  const auto count = static_cast<double>(cells.size());
  const double mean = std::reduce(cells.begin(), cells.end(), 0.0) / count;
  double squares = 0;
  for (const float cell : cells) squares += (cell - mean) * (cell - mean);
  const double gain = squares > 1e-9 * count ? 1 / std::sqrt(squares) : 0;

  Pattern result = *this;
  for (float& cell : result.cells) cell = static_cast<float>((cell - mean) * gain);
  return result;
}

double Pattern::dot(const Pattern& other) const {
  return std::transform_reduce(cells.begin(), cells.end(), other.cells.begin(), 0.0);
}

void Pattern::add(const Pattern& other, double factor) {
  for (std::size_t index = 0; index < cells.size(); ++index)
    cells[index] += static_cast<float>(factor) * other.cells[index];
}

float Pattern::at(double row, double column) const {
  row = std::clamp(row, 0.0, rows - 1.0);
  column = std::clamp(column, 0.0, length - 1.0);
  const auto left = static_cast<int>(column);
  // std::lerp branches on the signs, which in a pattern cannot be foreseen.
  const auto between = [](float from, float to, double share) {
    return from + (to - from) * static_cast<float>(share);
  };
  const auto along = [&](int whole_row) {
    const float* const own = &cells[static_cast<std::size_t>(std::min(whole_row, rows - 1)) * length];
    return between(own[left], own[std::min(left + 1, length - 1)], column - left);
  };
  const auto below = static_cast<int>(row);
  return between(along(below), along(below + 1), row - below);
}

double Pattern::unevenness_db() const {
  constexpr int neighbours = 9;
  double sum = 0;
  double weights = 0;
  for (int column = 0; column < length; ++column) {
    for (int first = 0; first + neighbours <= rows; ++first) {
      double power = 0;
      double level_db = 0;
      for (int row = first; row < first + neighbours; ++row) {
        const double db = cells[static_cast<std::size_t>(row) * length + column];
        power += std::pow(10, db / 10) / neighbours;
        level_db += db / neighbours;
      }
      sum += std::sqrt(power) * (10 * std::log10(power) - level_db);
      weights += std::sqrt(power);
    }
  }
  return weights > 0 ? sum / weights : 0;
}

Pattern Pattern::at_speed(double speed, double lowest_row) const {
  const double middle = (length - 1) / 2.0;
  Pattern result{rows, length};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < length; ++column)
      result.cells.push_back(at((lowest_row + row) / speed - lowest_row, middle + (column - middle) * speed));
  }
  return result;
}

Pattern Pattern::resized(int new_rows, int new_length) const {
  if (new_rows == rows && new_length == length) return *this;
  Pattern result{new_rows, new_length};
  for (int row = 0; row < new_rows; ++row) {
    for (int column = 0; column < new_length; ++column)
      result.cells.push_back(at(row, (column + 0.5) * length / new_length - 0.5));
  }
  return result;
}

/// It starts from the mean of the accepted ones. Each that then scores on the wrong side of a margin pulls the pattern
/// towards itself or pushes it away, by a bounded amount: a support vector machine, solved one weight at a time.
Pattern discriminate(std::span<const Pattern> accepted, std::span<const Pattern> rejected) {
  constexpr double margin = 0.5;  ///< Of the accepted ones' mean score.
  constexpr double most_weight = 0.2;
  constexpr int rounds = 20;

  Pattern result = accepted.front();
  for (const Pattern& one : accepted.subspan(1)) result.add(one, 1);
  result = result.normalised();
  double usual_score = 0;
  for (const Pattern& one : accepted) usual_score += result.dot(one) / static_cast<double>(accepted.size());

  std::vector<double> weights(accepted.size() + rejected.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const bool is_accepted = index < accepted.size();
      const Pattern& one = is_accepted ? accepted[index] : rejected[index - accepted.size()];
      const double sign = is_accepted ? 1 : -1;
      const double shortfall = sign * (usual_score * (is_accepted ? 1 : 1 - margin) - result.dot(one));
      const double weight = std::clamp(weights[index] + shortfall, 0.0, most_weight);
      result.add(one, sign * (weight - weights[index]));
      weights[index] = weight;
    }
  }
  return result.normalised();
}

}  // namespace hopscope
