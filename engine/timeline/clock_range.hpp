#pragma once

#include "engine/audio/input.hpp"

namespace hopscope {

/// Two clock times, either of which may be missing, as the seconds that --time takes. One without a date is the first
/// such time that the input, or the range, reaches. One without a time is the start of its day. Throws UsageError.
std::string clock_range(const Input& input, const std::optional<std::string>& from,
                        const std::optional<std::string>& to);

}  // namespace hopscope
