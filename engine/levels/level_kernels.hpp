#pragma once

#include <span>

#include "engine/inverse/inverse_kernels.hpp"

/// Sums over a piece of sound. Floats are summed only within blocks, so that a long piece loses no precision.
namespace hopscope {

constexpr int summed_block_samples = 4096;

void take_off_mean(std::span<float> samples);
double mean_square(std::span<const float> samples);

/// What a sound level meter needs of some samples. Of IQ it has the squared magnitudes.
struct CellSquares {
  std::vector<float> sums;  ///< Of each cell. The last may be short.
  float highest = 0;        ///< Of any one sample.
};
struct CellShape {
  int samples = 1;
  int values_per_sample = 1;
};
CellSquares cell_squares(std::span<const float> values, CellShape shape);

/// Frames that are filtered through their spectra, as engine/inverse/inverse_kernels.hpp explains.
struct FilterJob {
  std::int64_t frames = 0;
  int fft_size = 0;
  Range kept;  ///< The samples of a frame that the filter does not carry round its ends.

  HOPSCOPE_HOST_DEVICE std::int64_t spectrum_floats() const { return fft_size + 2; }
  /// Writes a bin's share of the Hartley transform of a spectrum times the gains. DC and Nyquist have only the first.
  HOPSCOPE_HOST_DEVICE void unfold_end_bin(const float* spectrum, const float* gains, std::int64_t bin,
                                           float* out) const {
    out[bin] = spectrum[2 * bin] * gains[2 * bin];
  }
  HOPSCOPE_HOST_DEVICE void unfold_bin(const float* spectrum, const float* gains, std::int64_t bin, float* out) const {
    const float re = spectrum[2 * bin] * gains[2 * bin] - spectrum[2 * bin + 1] * gains[2 * bin + 1];
    const float im = spectrum[2 * bin] * gains[2 * bin + 1] + spectrum[2 * bin + 1] * gains[2 * bin];
    out[bin] = re - im;
    out[fft_size - bin] = re + im;
  }
};

/// The same for the first samples of a back end's buffer, of which there must be some. Any thread may call.
class LevelKernels : public Kernels {
 public:
  static constexpr std::string_view name = "levels";
  static LevelKernels& on_cpu();

  virtual void take_off_mean(Buffer& samples, std::size_t count) = 0;
  virtual double mean_square(const Buffer& samples, std::size_t count) = 0;
  virtual CellSquares cell_squares(const Buffer& values, SampleRange samples, CellShape shape) = 0;

  /// `gains` is laid out like one spectrum.
  virtual void unfold_filtered(const FilterJob& job, const Buffer& spectra, const Buffer& gains, Buffer& frames) = 0;
  /// From the transforms of those, writes each frame's kept samples in turn, from `first` on.
  virtual void take_filtered(const FilterJob& job, const Buffer& transformed, Buffer& out, std::int64_t first) = 0;
};

}  // namespace hopscope
