// The FFT with one frame in each SIMD lane. All lanes do the same thing, so it needs no shuffles.
// engine/dsp/butterflies.inl explains the decomposition.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/lane_fft.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "engine/cpu/frame_fft.hpp"

HWY_BEFORE_NAMESPACE();
namespace hopscope::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Real = hn::Vec<Tag>;
constexpr std::size_t lane_count = hn::MaxLanes(Tag());

HWY_INLINE Real splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Real mul_add(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Real neg_mul_add(Real a, Real b, Real c) { return hn::NegMulAdd(a, b, c); }
HWY_INLINE Real mul_sub(Real a, Real b, Real c) { return hn::MulSub(a, b, c); }
HWY_INLINE Real load(const float* array, std::size_t index) { return hn::Load(Tag(), array + index * lane_count); }
HWY_INLINE void store(Real value, float* array, std::size_t index) {
  hn::Store(value, Tag(), array + index * lane_count);
}

#define HOPSCOPE_FFT_INLINE HWY_INLINE
#define HOPSCOPE_FFT_UNROLL _Pragma("GCC unroll 16")
#include "engine/dsp/butterflies.inl"

/// Splits a real signal of Radix x rows_length samples into complex rows and a shorter real signal, `folded`.
template <int Radix, bool Tapered>
void real_pass(const float* signal, const float* taper, std::size_t row_length, float* folded, Spectra& out) {
  float* re = out.re();
  float* im = out.im();
  for (std::size_t t = 0; t < row_length; ++t) {
    Real x[Radix];
    HOPSCOPE_FFT_UNROLL
    for (int j = 0; j < Radix; ++j) {
      x[j] = load(signal, t + j * row_length);
      if constexpr (Tapered) x[j] = x[j] * splat(taper[t + j * row_length]);
    }
    Complex rows[Radix / 2];
    real_fft<Radix>(x, rows);
    store(rows[0].re, folded, t);
    store(rows[0].im, folded, t + row_length);
    HOPSCOPE_FFT_UNROLL
    for (int k = 1; k < Radix / 2; ++k) {
      store(rows[k].re, re, t + k * row_length);
      store(rows[k].im, im, t + k * row_length);
    }
  }
}

/// Splits the block of radix x stride slots from `first` on into `radix` blocks, in place.
struct TwistedPass {
  int radix;
  int first;
  int stride;
  int lowest_bin;  ///< Of those that come out of the block.
  std::array<float, 8> twiddles;
};

template <int Radix>
HWY_INLINE void twisted_pass(const TwistedPass& pass, float* re, float* im) {
  Complex twiddles[Radix / 2];
  HOPSCOPE_FFT_UNROLL
  for (std::size_t i = 0; i < Radix / 2; ++i)
    twiddles[i] = {splat(pass.twiddles[2 * i]), splat(pass.twiddles[2 * i + 1])};
  const std::size_t stride = pass.stride;
  const std::size_t end = pass.first + stride;
  for (std::size_t at = pass.first; at < end; ++at) {
    Complex x[Radix];
    Complex y[Radix];
    HOPSCOPE_FFT_UNROLL
    for (int j = 0; j < Radix; ++j) x[j] = {load(re, at + j * stride), load(im, at + j * stride)};
    twisted_fft<Radix>(x, twiddles, y);
    HOPSCOPE_FFT_UNROLL
    for (int k = 0; k < Radix; ++k) {
      store(y[k].re, re, at + k * stride);
      store(y[k].im, im, at + k * stride);
    }
  }
}

class LaneFft final : public FrameFft {
 public:
  explicit LaneFft(int size) : size_(size) {
    std::vector<int> bins(size / 2 + 1);
    for (int length = size; length > 2; length = 2 * length / real_radix(length)) {
      const int radix = real_radix(length);
      for (int row = radix / 2 - 1; row > 0; --row) plan(row * length / radix, length / radix, 1.0 * row / radix, bins);
    }
    bins.back() = size / 2;
    set_layout(lane_count, std::move(bins));
  }

  std::size_t scratch_floats() const override { return size_ / 8 * lane_count; }

  void transform(const float* samples, const float* taper, int wanted_bins, Floats& scratch,
                 Spectra& out) const override {
    float* folded = scratch.data();
    real_pass<16, true>(samples, taper, size_ / 16, folded, out);
    for (int length = size_ / 8; length > 2; length = 2 * length / real_radix(length)) {
      if (length >= 16) real_pass<16, false>(folded, nullptr, length / 16, folded, out);
      if (length == 8) real_pass<8, false>(folded, nullptr, 1, folded, out);
      if (length == 4) real_pass<4, false>(folded, nullptr, 1, folded, out);
    }
    float* re = out.re();
    float* im = out.im();
    store(load(folded, 0) + load(folded, 1), re, 0);  // The imaginary parts of these two stay zero.
    store(load(folded, 0) - load(folded, 1), re, size_ / 2);
    for (const auto& pass : passes_) {
      if (pass.lowest_bin >= wanted_bins) continue;
      if (pass.radix == 8) {
        twisted_pass<8>(pass, re, im);
      } else if (pass.radix == 4) {
        twisted_pass<4>(pass, re, im);
      } else {
        twisted_pass<2>(pass, re, im);
      }
    }
  }

 private:
  static int real_radix(int length) { return std::min(length, 16); }

  /// Depth first, so that a block stays in the first-level cache until it is done.
  void plan(int first, int length, double shift, std::vector<int>& bins) {
    if (length == 1) {
      bins[first] = static_cast<int>(std::lround((shift > 0.5 ? shift - 1 : shift) * size_));
      return;
    }
    const int radix = length == 2 ? 2 : (std::countr_zero(static_cast<unsigned>(length)) % 3 == 0 ? 8 : 4);
    TwistedPass pass{
        radix, first, length / radix, static_cast<int>(std::lround(std::min(shift, 1 - shift) * size_ / length)), {}};
    for (std::size_t i = 0; i < pass.twiddles.size(); i += 2) {
      const double angle = -2 * std::numbers::pi * twiddle_turns(static_cast<int>(i / 2), shift);
      pass.twiddles[i] = static_cast<float>(std::cos(angle));
      pass.twiddles[i + 1] = static_cast<float>(std::sin(angle));
    }
    passes_.push_back(pass);
    for (int k = 0; k < radix; ++k) plan(first + k * pass.stride, pass.stride, (k + shift) / radix, bins);
  }

  int size_;
  std::vector<TwistedPass> passes_;
};

}  // namespace

FrameFft* new_lane_fft(int size) { return lane_count >= 4 ? new LaneFft(size) : nullptr; }

}  // namespace hopscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope::cpu {

HWY_EXPORT(new_lane_fft);

std::shared_ptr<const FrameFft> make_lane_fft(int size) {
  if (size < 16 || !std::has_single_bit(static_cast<unsigned>(size))) return nullptr;
  return std::shared_ptr<const FrameFft>(HWY_DYNAMIC_DISPATCH(new_lane_fft)(size));
}

}  // namespace hopscope::cpu
#endif
