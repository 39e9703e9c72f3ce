#pragma once

#include <cstdint>
#include <span>

namespace hopscope {

/// Writes them as floats with a full scale of 1, in the widest SIMD that the processor has. Most recordings are of 16
/// bits, and with the narrowest SIMD this would be a twelfth of a picture's time.
void scale_int16(std::span<const std::int16_t> samples, float* out);

}  // namespace hopscope
