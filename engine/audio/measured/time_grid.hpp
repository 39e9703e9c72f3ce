#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/base/range.hpp"

namespace hopscope::measured {

/// The even grid that a column of times stands for. docs/formats.md gives the rules.
struct TimeGrid {
  /// Rows with no dropout between them, and the samples that they become.
  struct Stretch {
    Range rows;
    Range samples;
  };

  double period = 1;  ///< In the times' unit, like `stray`.
  std::vector<Stretch> stretches;
  /// Otherwise each row is one sample.
  bool is_resampled = false;
  /// How far times that are too coarse to place single rows wander from the grid, where rounding does not explain it.
  double stray = 0;

  /// The times must not fall, and the last must be later than the first. `second` is the length of one in their unit.
  static TimeGrid of(std::span<const double> times, double second);
};

/// By a cubic spline through the rows, at `count` times from `first` on. Rows that all but share a time count once.
std::vector<double> resampled(std::span<const double> times, std::span<const double> values, double first,
                              double period, std::int64_t count);

}  // namespace hopscope::measured
