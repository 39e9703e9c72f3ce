#pragma once

#include "engine/listen/band_filter.hpp"

namespace hopscope {

/// One band of a signal, as a signal of its own. It is filtered as it is read, which is fastest from left to right.
Signal band_of(const Signal& signal, Band band);

}  // namespace hopscope
