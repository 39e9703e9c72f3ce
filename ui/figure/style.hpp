#pragma once

#include <QColor>
#include <QFont>

#include "engine/settings/settings.hpp"

namespace hopscope {

/// Figures are laid out and painted in device pixels, so that they are sharp at any pixel ratio or resolution.
struct Style {
  double scale = 1;  ///< Device pixels for each pixel at 96 dpi.
  QColor paper;
  QColor ink;
  QColor faint_ink;
  QColor accent;
  QColor second_accent;
  QColor gap;    ///< Where nothing was recorded: a slate that is in no palette, the grey ones included.
  QColor alarm;  ///< For clipping and errors.

  static Style of(Theme theme, double scale);
  /// Of side A for 0, and B for 1, wherever they show.
  QColor side_colour(int side_index) const { return side_index == 0 ? accent : second_accent; }

  /// At least 1.
  int px(double at_96_dpi) const { return std::max(1, qRound(at_96_dpi * scale)); }
  /// The thinnest line. It stays one pixel wide at a scale of 1.5.
  int hairline() const { return px(0.9); }
  QFont font(double size_at_96_dpi = 12, bool bold = false) const;
};

/// A bundle has the figures' font beside the program, since the system may lack it. It needs Qt's application.
void add_bundled_fonts();

}  // namespace hopscope
