#pragma once

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// The boundaries and texts in the rows of tiers.
std::unique_ptr<Overlay> make_tier_overlay();

}  // namespace hopscope
