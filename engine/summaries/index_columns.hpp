#pragma once

#include "engine/dsp/pixel_columns.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/summaries/index_kernels.hpp"

/// The acoustic indices behind a picture in false colour. They do not depend on the picture's analysis, on a gain or on
/// a calibration, so that colours can be compared. Whatever is longer than a column has its columns' mean.
namespace hopscope {

inline const Analysis index_analysis{
    .size = IndexColumn::frame_samples, .hop = IndexColumn::frame_samples, .pool = Pool::mean};

/// The frames of the column that stands for these samples. They start anew after each gap.
std::vector<FrameRun> index_runs_in(SampleRange samples, const Gaps& gaps);

/// An IndexColumn for each run. Throws FileError, BackendError or Cancelled.
std::vector<float> indices_of_runs(const Signal& signal, const std::vector<FrameRun>& runs, const FrameReader& reader);

/// An IndexColumn for each pixel, for a signal that has no summaries. It is NaN where nothing was recorded.
void pool_indices(const Signal& signal, const PixelGrid& grid, std::span<float> out, const FrameReader& reader);

}  // namespace hopscope
