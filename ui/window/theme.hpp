#pragma once

#include "engine/settings/settings.hpp"

namespace hopscope {

/// Gives all widgets the colours that figures have in this theme.
void apply_theme(Theme theme);

}  // namespace hopscope
