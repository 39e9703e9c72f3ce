#pragma once

#include <string_view>

#include "engine/dsp/viewport.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// The part of a box inside a signal. Throws UsageError, starting with `what`, where there is none.
Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what);

/// The signal itself; or where it was retuned, each of its tunings that has a recording within the box.
std::vector<Signal> tunings_in(const Signal& signal, const Box& box);
/// The one of those. Throws UsageError where there are several, or none.
Signal tuned_for(const Signal& signal, const Box& box);
/// The one that holds at this time, or else the first.
Signal tuned_at(const Signal& signal, double seconds);

}  // namespace hopscope
