#pragma once

#include "engine/base/errors.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// What the samples of a stretch show without any transform.
struct SampleFigures {
  float largest = 0;  ///< In magnitude.
  std::int64_t clipped = 0;
  double sum = 0;
  std::int64_t block_samples = 1;
  std::vector<float> block_energy;  ///< The sum of squares of each block, from the stretch's start.

  /// Blocks are as long as asked for, unless that would make too many. Throws Cancelled.
  static SampleFigures of(const Signal& signal, SampleRange samples, std::int64_t block_samples,
                          const std::stop_token& stop);
};

}  // namespace hopscope
