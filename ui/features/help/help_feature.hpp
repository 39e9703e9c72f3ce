#pragma once

#include "ui/shell/window_parts.hpp"

namespace hopscope {

/// The list of keys, and the licence.
void add_help_feature(const WindowParts& parts);

}  // namespace hopscope
