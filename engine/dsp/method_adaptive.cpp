// The adaptive method blends up to eight STFTs an octave apart, each where it is the sharpest.
// engine/picture/size_chooser.hpp finds where that is.

#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"

namespace hopscope {
namespace {

constexpr int shortest_octave = -4;
constexpr int longest_octave = 3;

/// A size is left out where the one next to it is already as sharp as the pixels.
std::vector<Analysis> adaptive_sizes(const Analysis& analysis, const PixelSize& pixel, std::int64_t signal_length) {
  constexpr double line_width_bins = 3;  // Of the size before, in this one's bins.
  std::vector<Analysis> sizes;
  for (int octave = shortest_octave; octave <= longest_octave; ++octave) {
    const double size = std::round(std::ldexp(analysis.size, octave));
    const bool sharpens_time = size > pixel.samples && size >= limits::min_size;
    const bool sharpens_frequency = line_width_bins / size > pixel.cycles_per_sample && size <= limits::max_size &&
                                    size <= static_cast<double>(signal_length);
    if (octave == 0 || (octave < 0 ? sharpens_time : sharpens_frequency))
      sizes.push_back(analysis.resized(static_cast<int>(size)).plain());
  }
  return sizes;
}

}  // namespace

MethodInfo adaptive_method() {
  return {.purpose = "takes the sharpest size for each part", .has_frame_spectra = false, .sizes = adaptive_sizes};
}

}  // namespace hopscope
