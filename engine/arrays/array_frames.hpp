#pragma once

#include "engine/dsp/analysis.hpp"
#include "engine/dsp/grid.hpp"
#include "engine/dsp/tapers.hpp"

/// The STFT of arrays has librosa's frames, so that its results can take the
/// place of librosa's. They are Hopscope's own too, but for two things: a
/// padded window stands in the middle of its FFT, and an odd size may have one
/// frame less.
namespace hopscope {

inline FrameGrid array_frames(const Analysis& analysis, std::int64_t length) {
  const int size = analysis.fft_size();
  const std::int64_t padding = analysis.centered ? size / 2 : 0;
  FrameGrid frames = FrameGrid::of(length + 2 * padding, size, analysis.nominal_hop(), false);
  frames.first_sample = -padding;
  return frames;
}

/// One taper, moved to the middle of its FFT.
inline std::shared_ptr<const Tapers> centred_in_fft(Tapers taper) {
  std::rotate(taper.weights.begin(), taper.weights.end() - (taper.fft_size - taper.size) / 2, taper.weights.end());
  taper.size = taper.fft_size;
  return std::make_shared<const Tapers>(std::move(taper));
}

}  // namespace hopscope
