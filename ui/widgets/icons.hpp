#pragma once

#include <QIcon>

namespace hopscope {

/// resources/icons/NAME.svg, drawn in the colour that text has when it is painted, and so in either theme.
QIcon themed_icon(const char* name);

}  // namespace hopscope
