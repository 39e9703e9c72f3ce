#include "engine/cpu/spectrum_ops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/spectrum_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopscope::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

void multiply(const float* a, const float* b, std::size_t count, float* out) {
  std::size_t i = 0;
  for (; i + width <= count; i += width) hn::Store(hn::LoadU(tag, a + i) * hn::LoadU(tag, b + i), tag, out + i);
  for (; i < count; ++i) out[i] = a[i] * b[i];
}

void split_complex(const float* pairs, std::size_t count, Spectra& out) {
  for (std::size_t i = 0; i < count; i += width) {
    Vector re;
    Vector im;
    hn::LoadInterleaved2(tag, pairs + 2 * i, re, im);
    hn::Store(re, tag, out.re() + i);
    hn::Store(im, tag, out.im() + i);
  }
}

#if HWY_TARGET != HWY_SCALAR
constexpr hn::Full128<float> quad;

/// Transposes each square of four lanes of the vectors load(0) to load(3), and calls store(k, vector) with the results.
template <class Lanes, class Load, class Store>
HWY_INLINE void transpose_quads(Lanes lanes, Load load, Store store) {
  const auto a = load(0);
  const auto b = load(1);
  const auto c = load(2);
  const auto d = load(3);
  const auto ac_low = hn::InterleaveLower(lanes, a, c);
  const auto bd_low = hn::InterleaveLower(lanes, b, d);
  const auto ac_high = hn::InterleaveUpper(lanes, a, c);
  const auto bd_high = hn::InterleaveUpper(lanes, b, d);
  store(0, hn::InterleaveLower(lanes, ac_low, bd_low));
  store(1, hn::InterleaveUpper(lanes, ac_low, bd_low));
  store(2, hn::InterleaveLower(lanes, ac_high, bd_high));
  store(3, hn::InterleaveUpper(lanes, ac_high, bd_high));
}

/// A vector whose four lanes from 4 x n on come from `from` + n x `step`.
template <class Lanes>
HWY_INLINE hn::Vec<Lanes> gather_quads(Lanes lanes, const float* from, std::size_t step) {
  if constexpr (hn::MaxLanes(Lanes()) == 4) {
    return hn::LoadU(lanes, from);
  } else {
    constexpr hn::Half<Lanes> half;
    return hn::Combine(lanes, gather_quads(half, from + hn::MaxLanes(half) / 4 * step, step),
                       gather_quads(half, from, step));
  }
}
#endif

void write_powers(const Spectra& spectra, std::span<const int> slots, std::span<float* const> rows) {
  const float* const re = spectra.re();
  const float* const im = spectra.im();
  if (rows.size() == 1) {  // Its slots are then in order.
    for (std::size_t bin = 0; bin < slots.size(); ++bin) rows[0][bin] = re[bin] * re[bin] + im[bin] * im[bin];
    return;
  }
#if HWY_TARGET != HWY_SCALAR  // Which has one lane.
  for (std::size_t next = 0; next < slots.size(); next += 4) {
    const std::size_t bin = std::min(next, slots.size() - 4);
    for (std::size_t lane = 0; lane < rows.size(); lane += 4) {
      const auto power = [&](std::size_t k) HWY_ATTR {
        const auto x = hn::Load(quad, re + slots[bin + k] * rows.size() + lane);
        const auto y = hn::Load(quad, im + slots[bin + k] * rows.size() + lane);
        return hn::MulAdd(x, x, y * y);
      };
      const std::array to{rows[lane] + bin, rows[lane + 1] + bin, rows[lane + 2] + bin, rows[lane + 3] + bin};
      transpose_quads(quad, power, [&](std::size_t k, auto powers) HWY_ATTR { hn::StoreU(powers, quad, to[k]); });
    }
  }
#endif
}

void write_complex(const Spectra& spectra, std::span<const int> slots, std::span<const int> bins,
                   std::span<float* const> rows) {
  const std::size_t lanes = rows.size();
  const auto sign_of = [&](int slot) { return bins[slot] < 0 ? -1.0F : 1.0F; };
  std::size_t bin = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; lanes % 4 == 0 && bin + 2 <= slots.size(); bin += 2) {
    const std::array from{spectra.re() + slots[bin] * lanes, spectra.im() + slots[bin] * lanes,
                          spectra.re() + slots[bin + 1] * lanes, spectra.im() + slots[bin + 1] * lanes};
    const std::array signs{1.0F, sign_of(slots[bin]), 1.0F, sign_of(slots[bin + 1])};
    for (std::size_t lane = 0; lane < lanes; lane += 4) {
      const std::array to{rows[lane], rows[lane + 1], rows[lane + 2], rows[lane + 3]};
      transpose_quads(
          quad, [&](std::size_t k) HWY_ATTR { return hn::Load(quad, from[k] + lane) * hn::Set(quad, signs[k]); },
          [&](std::size_t k, auto values) HWY_ATTR { hn::StoreU(values, quad, to[k] + 2 * bin); });
    }
  }
#endif
  for (; bin < slots.size(); ++bin) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      rows[lane][2 * bin] = spectra.re()[slots[bin] * lanes + lane];
      rows[lane][2 * bin + 1] = spectra.im()[slots[bin] * lanes + lane] * sign_of(slots[bin]);
    }
  }
}

void interleave(const float* rows, std::size_t pitch, int lanes, std::size_t count, float* out) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; lanes == width && i + 4 <= count; i += 4) {
    transpose_quads(
        tag, [&](std::size_t k) HWY_ATTR { return gather_quads(tag, rows + k * pitch + i, 4 * pitch); },
        [&](std::size_t k, Vector values) HWY_ATTR { hn::StoreU(values, tag, out + (i + k) * width); });
  }
#endif
  for (; i < count; ++i) {
    for (int lane = 0; lane < lanes; ++lane) out[i * lanes + lane] = rows[lane * pitch + i];
  }
}

void deinterleave(const float* values, std::span<const int> slots, std::size_t lanes, float* rows) {
  const std::size_t count = slots.size();
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; lanes % 4 == 0 && i + 4 <= count; i += 4) {
    for (std::size_t lane = 0; lane < lanes; lane += 4) {
      transpose_quads(
          quad, [&](std::size_t k) HWY_ATTR { return hn::LoadU(quad, values + slots[i + k] * lanes + lane); },
          [&](std::size_t k, auto row) HWY_ATTR { hn::StoreU(row, quad, rows + (lane + k) * count + i); });
    }
  }
#endif
  for (; i < count; ++i) {
    for (std::size_t lane = 0; lane < lanes; ++lane) rows[lane * count + i] = values[slots[i] * lanes + lane];
  }
}

void mirror_powers(const Spectra& spectra, std::span<const int> slots, std::size_t lanes, std::size_t size,
                   float* out) {
  const auto mirror = [&](auto all_lanes) HWY_ATTR {
    for (std::size_t bin = 1; bin < slots.size(); ++bin) {
      const auto x = hn::LoadU(all_lanes, spectra.re() + slots[bin] * lanes);
      const auto y = hn::LoadU(all_lanes, spectra.im() + slots[bin] * lanes);
      const auto power = hn::MulAdd(x, x, y * y);
      hn::StoreU(power, all_lanes, out + bin * lanes);
      hn::StoreU(power, all_lanes, out + (size - bin) * lanes);
    }
  };
  if (lanes == 1) return mirror(hn::CappedTag<float, 1>());
  mirror(tag);
}

void pool_power(const Spectra& spectra, const float* earlier, Range values, Pool pool, float* pooled) {
  const float* re = spectra.re();
  const float* im = spectra.im();
  for (auto i = values.begin; i < values.end; i += width) {
    const auto x = hn::Load(tag, re + i);
    const auto y = hn::Load(tag, im + i);
    auto power = hn::MulAdd(x, x, y * y);
    if (earlier != nullptr) power = power + hn::Load(tag, earlier + i);
    const auto before = hn::Load(tag, pooled + i);
    hn::Store(pool == Pool::max ? hn::Max(power, before) : power + before, tag, pooled + i);
  }
}

void add_cross(const Spectra& a, const Spectra& b, const LaneFlags& counts, std::size_t values, CrossSpectra& sums) {
  const auto is_counted = hn::LoadU(tag, counts.data()) > hn::Zero(tag);
  const std::array from{a.re(), a.im(), b.re(), b.im()};
  const std::array to{sums.powers.re(), sums.powers.im(), sums.product.re(), sums.product.im()};
  for (std::size_t i = 0; i < values; i += width) {
    const auto part = [&](std::size_t k)
                          HWY_ATTR { return hn::IfThenElseZero(is_counted, hn::Load(tag, from[k] + i)); };
    const auto a_re = part(0);
    const auto a_im = part(1);
    const auto b_re = part(2);
    const auto b_im = part(3);
    hn::Store(hn::MulAdd(a_re, a_re, hn::MulAdd(a_im, a_im, hn::Load(tag, to[0] + i))), tag, to[0] + i);
    hn::Store(hn::MulAdd(b_re, b_re, hn::MulAdd(b_im, b_im, hn::Load(tag, to[1] + i))), tag, to[1] + i);
    hn::Store(hn::MulAdd(a_re, b_re, hn::MulAdd(a_im, b_im, hn::Load(tag, to[2] + i))), tag, to[2] + i);
    hn::Store(hn::MulAdd(a_re, b_im, hn::NegMulAdd(a_im, b_re, hn::Load(tag, to[3] + i))), tag, to[3] + i);
  }
}

void keep_loudest(const Spectra& a, const LaneFlags& counts, std::size_t values, CrossSpectra& sums) {
  const auto is_counted = hn::LoadU(tag, counts.data()) > hn::Zero(tag);
  const std::array from{a.re(), a.im()};
  const std::array to{sums.powers.re(), sums.product.re(), sums.product.im()};
  for (std::size_t i = 0; i < values; i += width) {
    const auto re = hn::Load(tag, from[0] + i);
    const auto im = hn::Load(tag, from[1] + i);
    const auto power = hn::MulAdd(re, re, im * im);
    const auto is_louder = hn::And(is_counted, power > hn::Load(tag, to[0] + i));
    hn::Store(hn::IfThenElse(is_louder, power, hn::Load(tag, to[0] + i)), tag, to[0] + i);
    hn::Store(hn::IfThenElse(is_louder, re, hn::Load(tag, to[1] + i)), tag, to[1] + i);
    hn::Store(hn::IfThenElse(is_louder, im, hn::Load(tag, to[2] + i)), tag, to[2] + i);
  }
}

void sum_bands(const Spectra& spectra, std::span<const std::vector<WeightedSlot>> bands, float* out) {
  // Thousands of small terms would be rounded away if they were added to a large one singly.
  constexpr std::size_t block_terms = 128;
  const float* const re = spectra.re();
  const float* const im = spectra.im();
  for (const std::vector<WeightedSlot>& terms : bands) {
    auto sum = hn::Zero(tag);
    for (std::size_t first = 0; first < terms.size(); first += block_terms) {
      auto block_sum = hn::Zero(tag);
      for (const auto [slot, weight] : std::span(terms).subspan(first, std::min(block_terms, terms.size() - first))) {
        const auto x = hn::Load(tag, re + slot * width);
        const auto y = hn::Load(tag, im + slot * width);
        block_sum = hn::MulAdd(hn::MulAdd(x, x, y * y), hn::Set(tag, weight), block_sum);
      }
      sum = sum + block_sum;
    }
    hn::Store(sum, tag, out);
    out += width;
  }
}

HWY_INLINE Vector warp_vector(Scale scale, Vector hz) {
  switch (scale) {
    case Scale::log: return hn::Log(tag, hn::Max(hz, hn::Set(tag, 1e-20F)));
    case Scale::mel: return hn::Log1p(tag, hz * hn::Set(tag, 1 / mel_knee_hz));
    case Scale::bark: return hz / (hz + hn::Set(tag, bark_knee_hz));
    case Scale::erb: return hn::Log1p(tag, hz * hn::Set(tag, 1 / erb_knee_hz));
    default: return hz;
  }
}

void find_landings(const Reassignment& plan, const Spectra& plain, const Spectra& slope, const Spectra& timed,
                   const Floats& bins, const Floats& cells, int cell_count, Landings& out) {
  const hn::RebindToSigned<Tag> integers;
  const auto zero = hn::Zero(tag);
  const auto rows = hn::Set(tag, static_cast<float>(plan.rows));
  const auto size = hn::Set(tag, static_cast<float>(plan.fft_size));
  const auto nyquist = hn::Set(tag, plan.highest_bin());
  for (std::size_t i = 0; i < bins.size(); i += width) {
    const auto x = hn::Load(tag, plain.re() + i);
    const auto y = hn::Load(tag, plain.im() + i);
    const auto power = hn::MulAdd(x, x, y * y);
    const auto inverse = hn::Set(tag, 1) / power;
    const auto radians = (hn::Load(tag, slope.im() + i) * x - hn::Load(tag, slope.re() + i) * y) * inverse;
    const auto samples = (hn::Load(tag, timed.re() + i) * x + hn::Load(tag, timed.im() + i) * y) * inverse;
    const auto bin = hn::Load(tag, bins.data() + i);
    auto moved = hn::NegMulAdd(radians, hn::Set(tag, plan.bins_per_radian()), bin);
    moved = plan.is_two_sided ? hn::NegMulAdd(hn::Floor(moved / size), size, moved) : hn::Min(hn::Abs(moved), nyquist);
    const auto warped = warp_vector(plan.scale, moved * hn::Set(tag, plan.hz_per_bin));
    const auto row = hn::MulAdd(warped - hn::Set(tag, plan.bottom), hn::Set(tag, plan.rows_per_warp),
                                hn::Set(tag, Reassignment::row_bias));
    // The whole and the fractional cell stay apart, so that rounding does not depend on where the piece starts.
    const auto home = hn::Load(tag, cells.data() + i % 16);
    const auto within = hn::Load(tag, cells.data() + 16 + i % 16);
    const auto cell = home + hn::Floor(hn::MulAdd(samples, hn::Set(tag, plan.cells_per_sample), within));

    auto lands =
        hn::And(power > hn::Set(tag, Reassignment::least_power), hn::Abs(samples) <= hn::Set(tag, plan.reach_samples));
    lands = hn::And(lands, hn::And(row >= zero, row < rows + hn::Set(tag, 2 * Reassignment::row_bias)));
    lands = hn::And(lands, hn::And(cell >= zero, cell < hn::Set(tag, static_cast<float>(cell_count))));
    const auto at_edge = hn::Or(bin == zero, bin == nyquist);
    hn::Store(hn::IfThenElseZero(lands, hn::IfThenElse(at_edge, power * hn::Set(tag, plan.edge_gain()), power)), tag,
              out.power.data() + i);
    const auto place = hn::MulAdd(cell, rows, hn::Min(hn::Floor(row), rows - hn::Set(tag, 1)));
    hn::StoreU(hn::ConvertTo(integers, hn::IfThenElseZero(lands, place)), integers, out.place.data() + i);
  }
}

}  // namespace hopscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope::cpu {

HWY_EXPORT(multiply);
HWY_EXPORT(split_complex);
HWY_EXPORT(interleave);
HWY_EXPORT(deinterleave);
HWY_EXPORT(mirror_powers);
HWY_EXPORT(pool_power);
HWY_EXPORT(write_powers);
HWY_EXPORT(write_complex);
HWY_EXPORT(add_cross);
HWY_EXPORT(keep_loudest);
HWY_EXPORT(sum_bands);
HWY_EXPORT(find_landings);

void write_powers(const Spectra& spectra, std::span<const int> slots, std::span<float* const> rows) {
  HWY_DYNAMIC_DISPATCH(write_powers)(spectra, slots, rows);
}

void write_complex(const Spectra& spectra, std::span<const int> slots, std::span<const int> bins,
                   std::span<float* const> rows) {
  HWY_DYNAMIC_DISPATCH(write_complex)(spectra, slots, bins, rows);
}

void sum_bands(const Spectra& spectra, std::span<const std::vector<WeightedSlot>> bands, float* out) {
  HWY_DYNAMIC_DISPATCH(sum_bands)(spectra, bands, out);
}

void add_cross(const Spectra& a, const Spectra& b, const LaneFlags& counts, std::size_t values, CrossSpectra& sums) {
  HWY_DYNAMIC_DISPATCH(add_cross)(a, b, counts, values, sums);
}

void keep_loudest(const Spectra& a, const LaneFlags& counts, std::size_t values, CrossSpectra& sums) {
  HWY_DYNAMIC_DISPATCH(keep_loudest)(a, counts, values, sums);
}

void mirror_powers(const Spectra& spectra, std::span<const int> slots, std::size_t lanes, std::size_t size,
                   float* out) {
  HWY_DYNAMIC_DISPATCH(mirror_powers)(spectra, slots, lanes, size, out);
}

void multiply(const float* a, const float* b, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, count, out);
}

void split_complex(const float* pairs, std::size_t count, Spectra& out) {
  HWY_DYNAMIC_DISPATCH(split_complex)(pairs, count, out);
}

void interleave(const float* rows, std::size_t pitch, int lanes, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(interleave)(rows, pitch, lanes, count, out);
}

void deinterleave(const float* values, std::span<const int> slots, std::size_t lanes, float* rows) {
  HWY_DYNAMIC_DISPATCH(deinterleave)(values, slots, lanes, rows);
}

void pool_power(const Spectra& spectra, const float* earlier, Range values, Pool pool, float* pooled) {
  HWY_DYNAMIC_DISPATCH(pool_power)(spectra, earlier, values, pool, pooled);
}

void find_landings(const Reassignment& plan, const Spectra& plain, const Spectra& slope, const Spectra& timed,
                   const Floats& bins, const Floats& cells, int cell_count, Landings& out) {
  HWY_DYNAMIC_DISPATCH(find_landings)(plan, plain, slope, timed, bins, cells, cell_count, out);
}

}  // namespace hopscope::cpu
#endif
