#pragma once

#include "engine/cuda/resources.hpp"
#include "engine/render/match_jobs.hpp"

/// What Backend's describe and correlate do. The jobs' spans are on the device, and nothing here waits.
namespace hopscope::cuda {

/// `scratch` is as large as the plane, and is needed only for a job with blocks.
void describe(const FeatureJob& job, const float* columns, float* scratch, float* plane, const Stream& stream);

/// Peaks, in no particular order.
struct PeakList {
  int* count = nullptr;  ///< It must be 0 at first.
  ScorePeak* peaks = nullptr;
};
/// `scratch` has room for three rows of the plane.
void correlate(const CorrelationJob& job, const float* plane, float* scratch, const PeakList& found,
               const Stream& stream);

}  // namespace hopscope::cuda
