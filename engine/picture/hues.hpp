#pragma once

#include "engine/picture/picture.hpp"

namespace hopscope {

/// Throws UsageError where a picture of this recording and analysis cannot have this hue. `other` is the second input
/// of a comparison, where there is one.
void check_hue(Hue hue, const Recording& recording, const Analysis& analysis, const Recording* other = nullptr);

/// The part of that which holds for any two inputs.
void check_hue_of_two(Hue hue);

/// A value for each pixel, in the back end's memory: see Hue for their units. They come from all frames.
std::shared_ptr<const Buffer> find_hues(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                                        const std::stop_token& stop, const Progress& progress);

struct PixelPlace {
  int x = 0;
  int y = 0;
};
/// Nothing outside the picture.
std::optional<PixelPlace> pixel_at(const PictureRequest& request, double seconds, double hz);

/// A picture's hue at a place. That of `frequency` is the sound's own, in Hz. Nothing where it has none.
/// It may wait for a GPU.
std::optional<double> hue_at(const Picture& picture, double seconds, double hz);

}  // namespace hopscope
