#pragma once

#include <string_view>

#include "engine/dsp/viewport.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// The part of a box inside a signal. Throws UsageError, starting with `what`, where there is none.
Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what);

}  // namespace hopscope
