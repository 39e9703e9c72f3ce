#pragma once

#include "engine/render/picture_jobs.hpp"

/// From pooled columns to a picture, on all cores. Backend describes each.
namespace hopscope::cpu {

void compose(const ComposeJob& job, const float* columns, float* picture);
PictureLevels finish(const FinishJob& job, float* picture);
LevelHistogram subtract(std::span<float> picture, const float* other, float counted_from_db);
std::vector<CellSums> sum_cells(const CellJob& job, const float* columns);

}  // namespace hopscope::cpu
