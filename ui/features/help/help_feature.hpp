#pragma once

#include "ui/shell/window_parts.hpp"

namespace hopscope {

/// The command search, the lessons, the list of keys, and the licence.
void add_help_feature(const WindowParts& parts);

}  // namespace hopscope
