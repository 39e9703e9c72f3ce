#pragma once

#include "ui/shell/opener.hpp"

namespace hopscope {

/// A lesson's line, with the ways to the other lessons and out. It shows only during one.
QWidget* make_lesson_bar(Workspace& workspace, Opener& opener);

}  // namespace hopscope
