#pragma once

#include "ui/figure/ink.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope {

/// How a hue's values become colours. All are about equally light, so that brightness can show the level.
struct HueScale {
  const Palette& palette;
  double low;
  double high;
  const char* title;
  const char* low_label;
  const char* high_label;

  /// For any but Hue::level.
  static HueScale of(Hue hue, bool is_of_two_inputs = false);

  /// Multiplies pixels by the colours of these values, as resources/shaders/picture.frag does. NaN leaves one as it is.
  void tint(std::span<const float> values, QRgb* pixels) const;
  /// On one line, at its right end.
  void paint_legend(Ink& ink, const QRect& line) const;
};

/// What Hue says of a value of hue_at, for the pointer: "phase −90°".
QString hue_text(Hue hue, double value);

}  // namespace hopscope
