#pragma once

#include "engine/api/call.hpp"
#include "engine/audio/input.hpp"
#include "engine/picture/picture.hpp"
#include "engine/settings/settings.hpp"
#include "engine/summaries/daily.hpp"

namespace hopscope::api {

/// For one channel of an input. `usual` is the interpolation where the settings leave that open.
PictureRequest picture_request(const Input& input, Channel channel, const Settings& settings, int width, int height,
                               Interpolation usual);

/// How many values `copy_values` gives for each pixel: three acoustic indices, or else one.
int depth_of(const Picture& picture);
/// Copies a picture's levels, or its hues or indices where it has them, into rows that are `pitch` floats apart. Gaps
/// are NaN.
void copy_values(const Picture& picture, Range rows, float* out, std::int64_t pitch);

/// Starts the GPU now, if these pictures would be finished sooner with it.
void prepare_for_pictures(const std::vector<PictureRequest>& requests, const Call& call);
/// On the GPU if that has been started. The pictures are in host memory.
std::vector<Picture> render_pictures(const std::vector<PictureRequest>& requests, const Call& call);

/// A timeline's level for each day and time of day. What has not been summarised yet is summarised first.
DailyLevels daily_levels(const DailyRequest& request, const Call& call);

/// Which of a timeline's tiles to make, and in which order.
struct SummaryScope {
  std::int64_t share = 1;  ///< Counted from 1, of `shares` equal ones.
  std::int64_t shares = 1;
  std::int64_t first_sample = 0;  ///< The tiles from here on come before the earlier ones.
};

struct SummaryCount {
  std::size_t tiles = 0;  ///< That were looked for, without those of the indices.
  std::size_t made = 0;
};

/// Makes and stores the summaries that are missing. What is finished survives a stop.
SummaryCount summarise(Summaries& summaries, const std::vector<Channel>& channels, const Analysis& analysis,
                       const SummaryScope& scope, const Call& call);

}  // namespace hopscope::api
