#pragma once

#include <span>
#include <utility>

/// Loops over any array of floats, in the widest SIMD that the processor has.
namespace hopscope::cpu {

const char* simd_name();

/// The lowest and the highest.
std::pair<float, float> extremes_of(std::span<const float> values);
float sum_of(std::span<const float> values);
float dot(const float* a, const float* b, std::size_t count);

/// The first place in [begin, end) whose value is at least `least`, above the one before and not below the one after;
/// or else `end`. It reads one value beyond each end.
int first_peak(const float* values, int begin, int end, float least);

enum class NotANumber { is_silence, stays };
/// power_to_db in place.
void to_db(float* values, std::size_t count, NotANumber rule = NotANumber::is_silence);

}  // namespace hopscope::cpu
