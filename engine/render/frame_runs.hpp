#pragma once

#include <limits>

#include "engine/render/backend.hpp"

namespace hopscope {

/// Frames one hop apart.
struct FrameRun {
  std::int64_t first_sample = 0;
  std::int64_t frames = 0;
  Range heard = {0, std::numeric_limits<std::int64_t>::max()};  ///< Samples outside these count as zero.
};

/// Pools each run into a column, [run][bin]. Runs of one length are laid end to end for the back end, so that
/// thousands of short files cost no more calls than one long one. Throws Cancelled.
std::vector<float> pool_runs(Backend& backend, const Signal& signal, const Analysis& analysis,
                             const std::vector<FrameRun>& runs, const std::stop_token& stop);

/// Gets a run's number and its column, on any of several threads.
using RunVisitor = std::function<void(std::size_t run, const float* column)>;
/// The same without a copy, for columns that are needed only once.
void visit_pooled_runs(Backend& backend, const Signal& signal, const Analysis& analysis,
                       const std::vector<FrameRun>& runs, const RunVisitor& visit, const std::stop_token& stop);

}  // namespace hopscope
