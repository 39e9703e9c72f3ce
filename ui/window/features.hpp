#pragma once

#include "ui/shell/window_parts.hpp"
#include "ui/window/context.hpp"

namespace hopscope {

/// Gives each feature the models that it uses, and has it add its menu items, panels and marks.
void add_features(const WindowParts& window, Context& context);

}  // namespace hopscope
