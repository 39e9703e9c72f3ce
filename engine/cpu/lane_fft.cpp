// The FFT with one frame in each SIMD lane. All lanes do the same thing, so it needs no shuffles.
// engine/dsp/butterflies.inl explains the decomposition.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/lane_fft.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>

#include "engine/cpu/frame_fft.hpp"
#include "engine/dsp/fft_sizes.hpp"
#include "engine/dsp/twiddles.hpp"

HWY_BEFORE_NAMESPACE();
namespace hopscope::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Real = hn::Vec<Tag>;
constexpr std::size_t lane_count = hn::MaxLanes(Tag());

HWY_INLINE Real splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Real negate(Real value) { return hn::Neg(value); }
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
// It builds on the one above.
#include "engine/dsp/any_butterflies.inl"

/// One step in splitting a real signal: into complex rows, and a shorter real signal for the next step.
struct RealPass {
  int radix;
  int row_length;

  /// Row 0 is real. With an even radix so is the last, and the two make one signal.
  int folded_length() const { return radix % 2 == 0 ? 2 * row_length : row_length; }
  /// The rows lie after the slots that the shorter signal's bins will take.
  int first_slot_of(int row) const { return (folded_length() + 1) / 2 + (row - 1) * row_length; }
};

template <int Radix, bool Tapered>
void real_pass(const RealPass& pass, const float* signal, const float* taper, float* folded, Spectra& out) {
  const std::size_t row_length = pass.row_length;
  float* re = out.re() + pass.first_slot_of(1) * lane_count;
  float* im = out.im() + pass.first_slot_of(1) * lane_count;
  for (std::size_t t = 0; t < row_length; ++t) {
    Real x[Radix];
    HOPSCOPE_FFT_UNROLL
    for (int j = 0; j < Radix; ++j) {
      x[j] = load(signal, t + j * row_length);
      if constexpr (Tapered) x[j] = x[j] * splat(taper[t + j * row_length]);
    }

    Complex rows[(Radix + 1) / 2];
    if constexpr (Radix % 2 == 0) {
      real_fft<Radix>(x, rows);
      store(rows[0].im, folded, t + row_length);
    } else {
      real_dft<Radix>(x, rows);
    }
    store(rows[0].re, folded, t);
    HOPSCOPE_FFT_UNROLL
    for (int k = 1; k < (Radix + 1) / 2; ++k) {
      store(rows[k].re, re, t + (k - 1) * row_length);
      store(rows[k].im, im, t + (k - 1) * row_length);
    }
  }
}

/// In the order of preference.
constexpr std::array real_radices{16, 8, 9, 7, 5, 3, 4};

template <bool Tapered>
void any_real_pass(const RealPass& pass, const float* signal, const float* taper, float* folded, Spectra& out) {
  switch (pass.radix) {
    case 16: return real_pass<16, Tapered>(pass, signal, taper, folded, out);
    case 9: return real_pass<9, Tapered>(pass, signal, taper, folded, out);
    case 8: return real_pass<8, Tapered>(pass, signal, taper, folded, out);
    case 7: return real_pass<7, Tapered>(pass, signal, taper, folded, out);
    case 5: return real_pass<5, Tapered>(pass, signal, taper, folded, out);
    case 4: return real_pass<4, Tapered>(pass, signal, taper, folded, out);
    default: return real_pass<3, Tapered>(pass, signal, taper, folded, out);
  }
}

/// Splits the block of radix x stride slots from `first` on into `radix` blocks, in place.
struct TwistedPass {
  int radix;
  int first;
  int stride;
  int lowest_bin;                  ///< Of those that come out of the block.
  std::array<float, 12> twiddles;  ///< Pairs: those of twisted_fft for an even radix, else of inputs 1 and up.
};

/// `value_at` gives each slot's input.
template <int Radix, class ValueAt>
HWY_INLINE void twisted_pass(const TwistedPass& pass, ValueAt value_at, float* re, float* im) {
  constexpr std::size_t twiddle_count = Radix % 2 == 0 ? Radix / 2 : Radix - 1;
  Complex twiddles[twiddle_count];
  HOPSCOPE_FFT_UNROLL
  for (std::size_t i = 0; i < twiddle_count; ++i)
    twiddles[i] = {splat(pass.twiddles[2 * i]), splat(pass.twiddles[2 * i + 1])};
  const std::size_t stride = pass.stride;
  const std::size_t end = pass.first + stride;
  for (std::size_t at = pass.first; at < end; ++at) {
    Complex x[Radix];
    Complex y[Radix];
    HOPSCOPE_FFT_UNROLL
    for (int j = 0; j < Radix; ++j) x[j] = value_at(at + j * stride);
    if constexpr (Radix % 2 == 0) {
      twisted_fft<Radix>(x, twiddles, y);
    } else {
      y[0] = x[0];
      HOPSCOPE_FFT_UNROLL
      for (int j = 1; j < Radix; ++j) y[j] = product(x[j], twiddles[j - 1]);
      dft<Radix>(y);
    }
    HOPSCOPE_FFT_UNROLL
    for (int k = 0; k < Radix; ++k) {
      store(y[k].re, re, at + k * stride);
      store(y[k].im, im, at + k * stride);
    }
  }
}

int twisted_radix(int length) {
  const int twos = std::countr_zero(static_cast<unsigned>(length));
  if (twos > 0) return twos == 1 ? 2 : (twos % 3 == 0 ? 8 : 4);
  return length % 7 == 0 ? 7 : (length % 5 == 0 ? 5 : 3);
}

class LaneFft final : public FrameFft {
 public:
  LaneFft(int size, FftInput input) : size_(size), is_complex_(input == FftInput::complex) {
    std::vector<int> bins(is_complex_ ? size : size / 2 + 1);
    if (is_complex_) {
      plan(0, size, 0, bins);
      set_layout(lane_count, std::move(bins));
      return;
    }
    for (int length = size; length > 2; length = real_passes_.back().folded_length()) {
      const int radix = *std::ranges::find_if(real_radices, [&](int factor) { return length % factor == 0; });
      const RealPass pass{.radix = radix, .row_length = length / radix};
      real_passes_.push_back(pass);
      for (int row = (radix - 1) / 2; row > 0; --row)
        plan(pass.first_slot_of(row), pass.row_length, 1.0 * row / radix, bins);
    }
    if (size % 2 == 0) bins.back() = size / 2;
    set_layout(lane_count, std::move(bins));
  }

  std::size_t scratch_floats() const override {
    return is_complex_ ? 0 : real_passes_.front().folded_length() * lane_count;
  }

  void transform(const float* samples, const float* taper, int wanted_bins, Floats& scratch,
                 Spectra& out) const override {
    std::size_t passes_done = 0;
    if (is_complex_) {
      passes_done = start_complex(samples, taper, out);
    } else {
      split_real(samples, taper, scratch.data(), out);
    }

    float* re = out.re();
    float* im = out.im();
    const auto in_place = [re, im](std::size_t slot) HWY_ATTR { return Complex{load(re, slot), load(im, slot)}; };
    for (const auto& pass : std::span(passes_).subspan(passes_done)) {
      if (pass.lowest_bin >= wanted_bins) continue;
      switch (pass.radix) {
        case 8: twisted_pass<8>(pass, in_place, re, im); break;
        case 7: twisted_pass<7>(pass, in_place, re, im); break;
        case 5: twisted_pass<5>(pass, in_place, re, im); break;
        case 4: twisted_pass<4>(pass, in_place, re, im); break;
        case 3: twisted_pass<3>(pass, in_place, re, im); break;
        default: twisted_pass<2>(pass, in_place, re, im);
      }
    }
  }

 private:
  void split_real(const float* samples, const float* taper, float* folded, Spectra& out) const {
    any_real_pass<true>(real_passes_.front(), samples, taper, folded, out);
    for (const RealPass& pass : std::span(real_passes_).subspan(1))
      any_real_pass<false>(pass, folded, nullptr, folded, out);

    // The imaginary parts of DC and Nyquist stay zero.
    if (size_ % 2 == 0) {
      store(load(folded, 0) + load(folded, 1), out.re(), 0);
      store(load(folded, 0) - load(folded, 1), out.re(), size_ / 2);
    } else {
      store(load(folded, 0), out.re(), 0);
    }
  }

  /// Tapers the samples into `out`. For the usual sizes that is part of the first pass. Returns the passes done.
  std::size_t start_complex(const float* samples, const float* taper, Spectra& out) const {
    const auto tapered = [samples, taper](std::size_t n) HWY_ATTR {
      return Complex{load(samples, 2 * n) * splat(taper[n]), load(samples, 2 * n + 1) * splat(taper[n])};
    };
    if (passes_.front().radix == 8) {
      twisted_pass<8>(passes_.front(), tapered, out.re(), out.im());
      return 1;
    }
    for (int n = 0; n < size_; ++n) {
      const Complex value = tapered(n);
      store(value.re, out.re(), n);
      store(value.im, out.im(), n);
    }
    return 0;
  }

  /// Of a block whose bins are `size_ / length` apart. A real signal's may be negative only in a block of one.
  int lowest_bin_of(int length, double shift) const {
    const int spacing = size_ / length;
    if (is_complex_) return (static_cast<int>(std::lround(shift * spacing)) + size_ / 2) % spacing;
    const double nearest = std::min(shift, 1 - shift) * size_ / length;
    return static_cast<int>(std::lround(length == 1 && shift > 0.5 ? -nearest : nearest));
  }

  /// Depth first, so that a block stays in the first-level cache until it is done.
  void plan(int first, int length, double shift, std::vector<int>& bins) {
    if (length == 1) {
      bins[first] = lowest_bin_of(1, shift);
      return;
    }
    const int radix = is_complex_ && length == size_ && length % 8 == 0 ? 8 : twisted_radix(length);
    TwistedPass pass{radix, first, length / radix, lowest_bin_of(length, shift), {}};
    for (std::size_t i = 0; i < pass.twiddles.size(); i += 2) {
      const auto index = static_cast<int>(i / 2);
      const double turns = radix % 2 == 0 ? twiddle_turns(index, shift) : (index + 1) * shift / radix;
      const double angle = -2 * std::numbers::pi * turns;
      pass.twiddles[i] = static_cast<float>(std::cos(angle));
      pass.twiddles[i + 1] = static_cast<float>(std::sin(angle));
    }
    passes_.push_back(pass);
    for (int k = 0; k < radix; ++k) plan(first + k * pass.stride, pass.stride, (k + shift) / radix, bins);
  }

  int size_;
  bool is_complex_;
  std::vector<RealPass> real_passes_;
  std::vector<TwistedPass> passes_;
};

}  // namespace

FrameFft* new_lane_fft(int size, FftInput input) { return lane_count >= 4 ? new LaneFft(size, input) : nullptr; }

}  // namespace hopscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope::cpu {

HWY_EXPORT(new_lane_fft);

bool suits_lane_fft(int size) { return size >= 16 && is_quick_size(size); }

std::shared_ptr<const FrameFft> make_lane_fft(int size, FftInput input) {
  if (!suits_lane_fft(size)) return nullptr;
  return std::shared_ptr<const FrameFft>(HWY_DYNAMIC_DISPATCH(new_lane_fft)(size, input));
}

}  // namespace hopscope::cpu
#endif
