#include "engine/audio/decoders/int16_samples.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/audio/decoders/int16_samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopscope::HWY_NAMESPACE {

void scale_int16(std::span<const std::int16_t> samples, float* out) {
  for (const std::int16_t sample : samples) *out++ = static_cast<float>(sample) / 32768;
}

}  // namespace hopscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope {

HWY_EXPORT(scale_int16);

void scale_int16(std::span<const std::int16_t> samples, float* out) { HWY_DYNAMIC_DISPATCH(scale_int16)(samples, out); }

}  // namespace hopscope
#endif
