#include "engine/cpu/vector_ops.hpp"

#include <algorithm>
#include <array>

#include "engine/dsp/levels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/vector_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopscope::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> tag;
constexpr std::size_t width = hn::MaxLanes(tag);

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

/// Of term(tag, index) for whole vectors, and then for single values.
template <class Term>
HWY_INLINE float sum_terms(std::size_t count, Term term) {
  auto even = hn::Zero(tag);
  auto odd = even;
  std::size_t i = 0;
  for (; i + 2 * width <= count; i += 2 * width) {
    even = even + term(tag, i);
    odd = odd + term(tag, i + width);
  }
  float sum = hn::GetLane(hn::SumOfLanes(tag, even + odd));
  for (; i < count; ++i) sum += hn::GetLane(term(hn::CappedTag<float, 1>(), i));
  return sum;
}

std::pair<float, float> extremes_of(std::span<const float> values) {
  if (values.size() < width) return {std::ranges::min(values), std::ranges::max(values)};
  auto lowest = hn::LoadU(tag, &values[values.size() - width]);
  auto highest = lowest;
  for (std::size_t i = 0; i + width < values.size(); i += width) {
    lowest = hn::Min(lowest, hn::LoadU(tag, &values[i]));
    highest = hn::Max(highest, hn::LoadU(tag, &values[i]));
  }
  return {hn::GetLane(hn::MinOfLanes(tag, lowest)), hn::GetLane(hn::MaxOfLanes(tag, highest))};
}

int first_peak(const float* values, int begin, int end, float least) {
  const auto first_among = [&](auto lanes, int place) HWY_ATTR {
    const auto own = hn::LoadU(lanes, values + place);
    const auto is_top =
        hn::And(own > hn::LoadU(lanes, values + place - 1), own >= hn::LoadU(lanes, values + place + 1));
    return static_cast<int>(hn::FindFirstTrue(lanes, hn::And(is_top, own >= hn::Set(lanes, least))));
  };
  constexpr int step = width;
  int place = begin;
  for (; place + step <= end; place += step) {
    if (const int lane = first_among(tag, place); lane >= 0) return place + lane;
  }
  while (place < end && first_among(hn::CappedTag<float, 1>(), place) < 0) ++place;
  return place;
}

float sum_of(std::span<const float> values) {
  return sum_terms(values.size(), [&](auto lanes, std::size_t i) HWY_ATTR { return hn::LoadU(lanes, &values[i]); });
}

float dot(const float* a, const float* b, std::size_t count) {
  return sum_terms(
      count, [&](auto lanes, std::size_t i) HWY_ATTR { return hn::LoadU(lanes, a + i) * hn::LoadU(lanes, b + i); });
}

void to_db(float* values, std::size_t count, NotANumber rule) {
  const auto convert = [rule](float* at) HWY_ATTR {
    const auto power = hn::LoadU(tag, at);
    const auto db = hn::Set(tag, 10) * hn::Log10(tag, hn::Min(power, hn::Set(tag, highest_power)));
    const auto level = hn::IfThenElse(power > hn::Set(tag, floor_power), db, hn::Set(tag, floor_db));
    hn::StoreU(rule == NotANumber::stays ? hn::IfThenElse(hn::IsNaN(power), power, level) : level, tag, at);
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
HWY_EXPORT(sum_of);
HWY_EXPORT(dot);
HWY_EXPORT(extremes_of);
HWY_EXPORT(first_peak);
HWY_EXPORT(to_db);

float sum_of(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(sum_of)(values); }

float dot(const float* a, const float* b, std::size_t count) { return HWY_DYNAMIC_DISPATCH(dot)(a, b, count); }

std::pair<float, float> extremes_of(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(extremes_of)(values); }

int first_peak(const float* values, int begin, int end, float least) {
  return HWY_DYNAMIC_DISPATCH(first_peak)(values, begin, end, least);
}

const char* simd_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

void to_db(float* values, std::size_t count, NotANumber rule) { HWY_DYNAMIC_DISPATCH(to_db)(values, count, rule); }

}  // namespace hopscope::cpu
#endif
