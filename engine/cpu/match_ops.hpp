#pragma once

#include "engine/render/match_jobs.hpp"

/// What Backend's functions of these names do, on one thread: a search runs its batches side by side.
namespace hopscope::cpu {

void describe(const FeatureJob& job, const float* columns, float* features);
std::vector<ScorePeak> correlate(const CorrelationJob& job, const float* features);

}  // namespace hopscope::cpu
