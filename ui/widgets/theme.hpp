#pragma once

#include <QPalette>

#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Where the palette has the colour of side A for 0, which is also the accent, and of side B for 1.
inline QPalette::ColorRole side_role(int side_index) {
  return side_index == 0 ? QPalette::Link : QPalette::LinkVisited;
}

/// Gives the pictures this theme, and all widgets the colours that figures have in it.
void apply_theme(Theme theme, PictureModel& pictures);

}  // namespace hopscope
