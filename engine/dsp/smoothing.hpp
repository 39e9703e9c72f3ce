#pragma once

#include <vector>

#include "engine/dsp/analysis.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/dsp/rows.hpp"

/// How a picture follows the continuous spectrum between its bins, to within 0.2 dB and a row.
///
/// Where a bin is taller than a row, the frames are padded and the rows sample a cubic through the amplitudes. Where it
/// is not, only a peak's level is missing, and its two neighbours tell that without a longer FFT.
namespace hopscope {

/// Gives a peak back what it loses by lying between two bins. The default changes nothing.
struct PeakLift {
  float curvature = 0;
  float most_imbalance = 0;  ///< That of a tone halfway between two bins.

  /// Not beside DC and Nyquist, whose powers have another scale.
  HOPSCOPE_HOST_DEVICE bool applies_to(int bin, int bins) const { return curvature > 0 && bin > 1 && bin < bins - 2; }
  /// From the powers of three bins in a row. A flat spectrum, such as a click's, has no imbalance and stays as it is.
  HOPSCOPE_HOST_DEVICE float power(float below, float own, float above) const {
    const float imbalance = std::abs(above - below) / (own > floor_power ? own : floor_power);
    const float limited = imbalance < most_imbalance ? imbalance : most_imbalance;
    const float gain = 1 + curvature * limited * limited;
    return own * ((own >= below) & (own >= above) ? gain : 1);
  }
};

struct Smoothing {
  int fft_size = 0;
  bool interpolates = false;
  PeakLift lift;

  /// For a picture whose thinnest row is this share of a bin of the unpadded size.
  static Smoothing of(const Analysis& analysis, double finest_row_bins);
};

/// The weights of the amplitudes at -1, 0, 1 and 2 for a place from 0 to 1.
struct CubicWeights {
  static constexpr float sixth = 1.0F / 6;  ///< A GPU divides slowly.
  float of[4];

  HOPSCOPE_HOST_DEVICE explicit CubicWeights(float t)
      : of{t * (t - 1) * (t - 2) * -sixth, (t + 1) * (t - 1) * (t - 2) * 0.5F, (t + 1) * t * (t - 2) * -0.5F,
           (t + 1) * t * (t - 1) * sixth} {}
};

/// A real signal's spectrum goes on past both its ends as its own mirror image.
struct SpectrumEnds {
  int fft_size = 0;
  float edge_gain = 1;
  bool is_two_sided = false;

  HOPSCOPE_HOST_DEVICE int mirrored(int bin) const {
    if (is_two_sided) return bin;
    return bin < 0 ? -bin : (2 * bin > fft_size ? fft_size - bin : bin);
  }
  /// Undoes the factor that DC and Nyquist alone have, which the continuous spectrum has not.
  HOPSCOPE_HOST_DEVICE float gain(int bin) const { return bin == 0 || 2 * bin == fft_size ? 1 / edge_gain : 1; }
};

/// As row_table, but each row has points at most half a bin apart, which cover its height evenly.
std::vector<RowBins> interpolated_row_table(const Viewport& view, int height, int fft_size, const FrequencyAxis& axis);

}  // namespace hopscope
