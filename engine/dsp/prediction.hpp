#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hopscope {

/// How these samples would go on if nothing new happened: tones ring on, and noise dies away. It is linear prediction
/// by Burg's method, from the last few thousand.
///
/// Returns at most `most_samples`; fewer once the rest is far below what could not be predicted anyway, and none for
/// white noise or silence.
std::vector<float> predict_onward(std::span<const float> samples, std::size_t most_samples);

}  // namespace hopscope
