#pragma once

#include <span>

#include "engine/backend/backend.hpp"

/// From spectra back to samples, with a back end's forward FFT alone.
///
/// A real signal's Hartley transform is the real part of its DFT less the imaginary part, and is its own inverse. So
/// `unfold` lays the spectra out as real frames, the back end transforms those, and `overlap_add` reads samples off the
/// result in the same way.
namespace hopscope {

/// Value `index` of the Hartley transform, from a real and an imaginary part for each bin up to half the size. DC and
/// Nyquist have no imaginary part, whatever is written there.
HOPSCOPE_HOST_DEVICE inline float hartley_value(const float* spectrum, int fft_size, int index) {
  if (index == 0 || 2 * index == fft_size) return spectrum[2 * index];
  if (2 * index < fft_size) return spectrum[2 * index] - spectrum[2 * index + 1];
  return spectrum[2 * (fft_size - index)] + spectrum[2 * (fft_size - index) + 1];
}

/// Some bins of some frames, which are kept or else removed.
struct MaskBlock {
  FrameRange frames;
  BinRange bins;
  bool keeps = false;
};

/// A batch of consecutive frames.
struct InverseJob {
  FrameGrid grid;
  FrameRange frames;
  int fft_size = 0;
  /// Whether bins that no block names pass. The blocks apply in their order.
  bool passes_rest = true;
  /// Each has these frames, and the next clip's follow them. A job with blocks has one.
  std::int64_t clips = 1;

  HOPSCOPE_HOST_DEVICE std::int64_t spectrum_floats() const { return 2 * std::int64_t{fft_size / 2 + 1}; }
  /// For a sample over which the squared window sums to this. It includes the inverse transform's scale.
  HOPSCOPE_HOST_DEVICE float gain_for(float squares) const {
    constexpr float least_squares = 1e-18F;
    return squares > least_squares ? 1 / (squares * static_cast<float>(fft_size)) : 0;
  }
};

/// Any thread may call.
class InverseKernels : public Kernels {
 public:
  static constexpr std::string_view name = "inverse";
  static InverseKernels& on_cpu();

  /// Writes fft_size floats for each frame. Where it masks the spectra, it may change them.
  virtual void unfold(const InverseJob& job, std::span<const MaskBlock> blocks, Buffer& spectra, Buffer& frames) = 0;
  /// Adds to these samples their part of each frame, times `weights`, which are as long as the window.
  virtual void overlap_add(const InverseJob& job, const Buffer& transformed, const Buffer& weights, SampleRange samples,
                           Buffer& out) = 0;
  /// Writes these samples of each clip, where the job has all the frames that touch them. Each is their sum under the
  /// window, over the sum of the squared window; or zero where that is zero.
  virtual void join_frames(const InverseJob& job, const Buffer& transformed, const Buffer& window, SampleRange samples,
                           Buffer& out) = 0;
};

/// Sets a flag for each bin of a frame: whether it passes.
void find_passing_bins(std::span<const MaskBlock> blocks, bool passes_rest, std::int64_t frame, std::span<char> passes);

}  // namespace hopscope
