#pragma once

#include "engine/picture/picture.hpp"

namespace hopscope {

/// Throws UsageError where a picture of this recording and analysis cannot have this hue.
void check_hue(Hue hue, const Recording& recording, const Analysis& analysis);

/// A value for each pixel, in host memory: see Hue for their units. They come from the complex spectra of all frames.
std::shared_ptr<const Buffer> find_hues(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                                        const std::stop_token& stop, const Progress& progress);

/// A picture's hue at a place. That of `frequency` is the sound's own, in Hz. Nothing where it has none.
std::optional<double> hue_at(const Picture& picture, double seconds, double hz);

}  // namespace hopscope
