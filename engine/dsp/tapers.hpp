#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/dsp/analysis.hpp"

namespace hopscope {

/// The weights that each frame is multiplied by, once per FFT. They are scaled so that a bin's power in the
/// analysis's unit is |X|², summed over the tapers, with no further factor except at DC and Nyquist.
/// For complex samples all bins are alike, since none has a mirror image.
/// For reassignment the three are the window, its slope per sample, and the window times the offset in samples.
struct Tapers {
  int size = 0;
  int fft_size = 0;
  int count = 0;
  float edge_gain = 1;         ///< Factor on the power at DC and Nyquist, which have no mirror image.
  std::vector<float> weights;  ///< count x fft_size, zero past size.
  bool are_for_complex = false;

  const float* taper(int index) const { return weights.data() + static_cast<std::size_t>(index) * fft_size; }
};

/// The power in each bin of one frame, which is as long as the tapers. It is worked out in double precision, and suits
/// a frame by itself: many are quicker on a back end. Throws Cancelled.
std::vector<float> power_of_frame(std::span<const float> values, const Tapers& tapers, const std::stop_token& stop);

/// A window as it is, for spectra that are NumPy's rfft of each windowed frame.
std::shared_ptr<const Tapers> unscaled_taper(std::span<const double> window, int fft_size);

/// Recently used tapers are shared, so that back ends can recognise them by address.
/// Throws Cancelled: the largest Slepian tapers take seconds.
std::shared_ptr<const Tapers> tapers_for(const Analysis& analysis, const FrequencyAxis& axis,
                                         const std::stop_token& stop = {});

}  // namespace hopscope
