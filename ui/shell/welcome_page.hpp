#pragma once

#include "ui/shell/opener.hpp"

namespace hopscope {

/// What the window shows while nothing is open: the ways to open something.
QWidget* make_welcome_page(Opener& opener, const PreferenceStore& preferences);

}  // namespace hopscope
