#pragma once

#include <span>

#include "engine/cpu/frame_fft.hpp"

namespace hopscope {

/// The autocorrelation of windowed frames, divided by the window's own, several frames at a time.
class Autocorrelation {
 public:
  struct Shape {
    int window = 0;        ///< In samples.
    int lags = 0;          ///< In samples, at most half the window.
    int oversampling = 1;  ///< Lags for each sample.
    /// In cycles per sample. Sound outside this band counts less.
    double low = 0;
    double high = 0.5;
  };

  explicit Autocorrelation(const Shape& shape);

  int lanes() const { return forward_->lanes(); }
  /// Takes its mean off.
  void set_frame(int lane, std::span<const float> samples);
  void transform();
  /// From lag 0, where it is 1; or all zeros for a frame without sound.
  void read(int lane, std::span<float> out) const;

 private:
  Shape shape_;
  int size_;
  std::shared_ptr<const cpu::FrameFft> forward_;
  std::shared_ptr<const cpu::FrameFft> back_;
  cpu::Floats taper_;
  cpu::Floats weights_;  ///< For the power, mirrored as it is.
  cpu::Floats rows_;
  cpu::Floats frames_;  ///< [sample][lane]
  cpu::Floats power_;   ///< [bin][lane], with its mirror image.
  cpu::Floats scratch_;
  cpu::Spectra spectra_;
  cpu::Spectra lags_;
  std::vector<float> lag_rows_;      ///< [lane][lag]
  std::vector<float> window_gains_;  ///< For each lag.
};

}  // namespace hopscope
