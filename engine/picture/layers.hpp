#pragma once

#include "engine/dsp/pixel_columns.hpp"
#include "engine/picture/picture.hpp"

namespace hopscope {

/// One analysis and the pixels that it feeds. A picture is the sum of its layers' power: several for the
/// multi-resolution and adaptive methods, otherwise one.
struct Layer {
  ColumnJob job;
  PixelColumns pixels;
  std::vector<RowBins> rows;
  PeakLift lift = {};
  std::optional<Analysis> summarised =
      std::nullopt;  ///< Set where the columns come from summaries, and not from the job.

  ColumnRange columns() const { return pixels.columns({0, std::ssize(pixels.of_pixel)}); }
};

PixelGrid pixel_grid(const PictureRequest& request);

/// Whether its columns come from its summaries.
bool is_summarised(const PictureRequest& request);

/// Throws UsageError for a request that has no meaning or is past a limit, and Cancelled.
std::vector<Layer> plan_layers(const PictureRequest& request, const std::stop_token& stop = {});

/// Throws UsageError past the limits on image size.
void check_image_size(std::int64_t width, std::int64_t height);

}  // namespace hopscope
