#pragma once

#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Gives the pictures this theme, and all widgets the colours that figures have in it.
void apply_theme(Theme theme, PictureModel& pictures);

}  // namespace hopscope
