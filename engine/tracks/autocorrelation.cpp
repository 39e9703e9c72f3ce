#include "engine/tracks/autocorrelation.hpp"

#include <cmath>
#include <numbers>

#include "engine/cpu/spectrum_ops.hpp"
#include "engine/cpu/vector_ops.hpp"

namespace hopscope {
namespace {

/// With room for the lags, so that none wraps round.
int fft_size_for(const Autocorrelation::Shape& shape) {
  constexpr int multiple = 16;
  auto size = static_cast<int>(ceil_div(shape.window + shape.lags, multiple) * multiple);
  while (!cpu::suits_lane_fft(size) || size % 7 == 0 || size % 25 == 0) size += multiple;
  return size;
}

std::shared_ptr<const cpu::FrameFft> fft_of(int size, bool in_lanes) {
  auto fft = in_lanes ? cpu::make_lane_fft(size) : nullptr;
  return fft ? fft : cpu::make_fftw_fft(size);
}

bool fits_lanes(int size) { return size <= 1 << 16; }

}  // namespace

Autocorrelation::Autocorrelation(const Shape& shape)
    : shape_(shape),
      size_(fft_size_for(shape)),
      forward_(fft_of(size_, fits_lanes(size_ * shape.oversampling))),
      back_(fft_of(size_ * shape.oversampling, fits_lanes(size_ * shape.oversampling))),
      taper_(size_),
      weights_(std::size_t{1} * size_ * shape.oversampling),
      rows_(std::size_t{1} * shape.window * lanes()),
      frames_(std::size_t{1} * size_ * lanes()),
      power_(weights_.size() * lanes()),
      scratch_(std::max(forward_->scratch_floats(), back_->scratch_floats())),
      spectra_(forward_->values()),
      lags_(back_->values()),
      lag_rows_(std::size_t{1} * shape.lags * shape.oversampling * lanes()) {
  constexpr double turn = 2 * std::numbers::pi;
  for (int n = 0; n < shape.window; ++n)
    taper_.data()[n] = static_cast<float>(0.5 - 0.5 * std::cos(turn * (n + 1) / (shape.window + 1)));
  for (int bin = 1; 2 * bin < size_; ++bin) {
    const double frequency = 1.0 * bin / size_;
    const double weight = 1 / (1 + std::pow(shape.low / frequency, 8)) / (1 + std::pow(frequency / shape.high, 2));
    weights_.data()[bin] = weights_.data()[weights_.size() - bin] = static_cast<float>(weight);
  }
  // A Hann window's autocorrelation, as Boersma (1993) gives it.
  for (int lag = 0; lag < shape.lags * shape.oversampling; ++lag) {
    const double share = 1.0 * lag / shape.oversampling / (shape.window + 1);
    const double own = (1 - share) * (2 + std::cos(turn * share)) / 3 + std::sin(turn * share) / turn;
    window_gains_.push_back(static_cast<float>(1 / own));
  }
}

void Autocorrelation::set_frame(int lane, std::span<const float> samples) {
  const float mean = cpu::sum_of(samples) / static_cast<float>(samples.size());
  std::ranges::transform(samples, rows_.data() + lane * samples.size(), [mean](float sample) { return sample - mean; });
}

/// The power is real and even, so the way back is one more forward transform.
void Autocorrelation::transform() {
  const std::size_t count = lanes();
  if (count == 1) {
    std::copy_n(rows_.data(), shape_.window, frames_.data());
  } else {
    cpu::interleave(rows_.data(), shape_.window, lanes(), shape_.window, frames_.data());
  }
  forward_->transform(frames_.data(), taper_.data(), size_ / 2, scratch_, spectra_);
  cpu::mirror_powers(spectra_, std::span(forward_->slots()).first(size_ / 2), count, weights_.size(), power_.data());
  back_->transform(power_.data(), weights_.data(), static_cast<int>(window_gains_.size()), scratch_, lags_);
  cpu::deinterleave(lags_.re(), std::span(back_->slots()).first(window_gains_.size()), count, lag_rows_.data());
}

void Autocorrelation::read(int lane, std::span<float> out) const {
  const float* const values = &lag_rows_[lane * window_gains_.size()];
  const float energy = values[0];
  if (!std::isnormal(energy) || energy <= 1e-18F) {
    std::ranges::fill(out, 0);
    return;
  }
  const float gain = 1 / energy;
  for (std::size_t lag = 0; lag < out.size(); ++lag) out[lag] = values[lag] * gain * window_gains_[lag];
}

}  // namespace hopscope
