#include "engine/cpu/vector_ops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/vector_ops.cpp"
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

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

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

void interleave(const float* rows, std::size_t pitch, int lanes, std::size_t count, float* out) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<float> quad;
  const std::size_t step = lanes;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t lane = 0; lane < step; lane += 4) {
      const float* from = rows + lane * pitch + i;
      const auto a = hn::LoadU(quad, from);
      const auto b = hn::LoadU(quad, from + pitch);
      const auto c = hn::LoadU(quad, from + 2 * pitch);
      const auto d = hn::LoadU(quad, from + 3 * pitch);
      const auto ac_low = hn::InterleaveLower(quad, a, c);
      const auto bd_low = hn::InterleaveLower(quad, b, d);
      const auto ac_high = hn::InterleaveUpper(quad, a, c);
      const auto bd_high = hn::InterleaveUpper(quad, b, d);
      float* to = out + i * step + lane;
      hn::Store(hn::InterleaveLower(quad, ac_low, bd_low), quad, to);
      hn::Store(hn::InterleaveUpper(quad, ac_low, bd_low), quad, to + step);
      hn::Store(hn::InterleaveLower(quad, ac_high, bd_high), quad, to + 2 * step);
      hn::Store(hn::InterleaveUpper(quad, ac_high, bd_high), quad, to + 3 * step);
    }
  }
#endif
  for (; i < count; ++i) {
    for (int lane = 0; lane < lanes; ++lane) out[i * lanes + lane] = rows[lane * pitch + i];
  }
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
  const auto nyquist = hn::Set(tag, static_cast<float>(plan.fft_size) / 2);
  for (std::size_t i = 0; i < bins.size(); i += width) {
    const auto x = hn::Load(tag, plain.re() + i);
    const auto y = hn::Load(tag, plain.im() + i);
    const auto power = hn::MulAdd(x, x, y * y);
    const auto inverse = hn::Set(tag, 1) / power;
    const auto radians = (hn::Load(tag, slope.im() + i) * x - hn::Load(tag, slope.re() + i) * y) * inverse;
    const auto samples = (hn::Load(tag, timed.re() + i) * x + hn::Load(tag, timed.im() + i) * y) * inverse;
    const auto bin = hn::Load(tag, bins.data() + i);
    auto moved = hn::Abs(hn::NegMulAdd(radians, hn::Set(tag, plan.bins_per_radian()), bin));
    moved = hn::Min(moved, hn::Set(tag, plan.highest_bin()));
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
    hn::Store(hn::IfThenElseZero(lands, hn::IfThenElse(at_edge, power * hn::Set(tag, Reassignment::edge_gain), power)),
              tag, out.power.data() + i);
    const auto place = hn::MulAdd(cell, rows, hn::Min(hn::Floor(row), rows - hn::Set(tag, 1)));
    hn::StoreU(hn::ConvertTo(integers, hn::IfThenElseZero(lands, place)), integers, out.place.data() + i);
  }
}

void to_db(float* values, std::size_t count) {
  const auto convert = [](float* at) HWY_ATTR {
    const auto power = hn::LoadU(tag, at);
    const auto db = hn::Set(tag, 10) * hn::Log10(tag, hn::Min(power, hn::Set(tag, highest_power)));
    hn::StoreU(hn::IfThenElse(power > hn::Set(tag, floor_power), db, hn::Set(tag, floor_db)), tag, at);
  };
  std::size_t i = 0;
  for (; i + width <= count; i += width) convert(values + i);
  // The remainder takes the same route, since a pixel's value must not depend on its position.
  std::array<float, width> rest{};
  std::copy(values + i, values + count, rest.begin());
  convert(rest.data());
  std::copy_n(rest.begin(), count - i, values + i);
}

}  // namespace hopscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope::cpu {

HWY_EXPORT(target_name);
HWY_EXPORT(multiply);
HWY_EXPORT(split_complex);
HWY_EXPORT(interleave);
HWY_EXPORT(pool_power);
HWY_EXPORT(find_landings);
HWY_EXPORT(to_db);

const char* simd_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

void multiply(const float* a, const float* b, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, count, out);
}

void split_complex(const float* pairs, std::size_t count, Spectra& out) {
  HWY_DYNAMIC_DISPATCH(split_complex)(pairs, count, out);
}

void interleave(const float* rows, std::size_t pitch, int lanes, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(interleave)(rows, pitch, lanes, count, out);
}

void pool_power(const Spectra& spectra, const float* earlier, Range values, Pool pool, float* pooled) {
  HWY_DYNAMIC_DISPATCH(pool_power)(spectra, earlier, values, pool, pooled);
}

void find_landings(const Reassignment& plan, const Spectra& plain, const Spectra& slope, const Spectra& timed,
                   const Floats& bins, const Floats& cells, int cell_count, Landings& out) {
  HWY_DYNAMIC_DISPATCH(find_landings)(plan, plain, slope, timed, bins, cells, cell_count, out);
}

void to_db(float* values, std::size_t count) { HWY_DYNAMIC_DISPATCH(to_db)(values, count); }

}  // namespace hopscope::cpu
#endif
