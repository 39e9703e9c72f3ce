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

  /// For a hue that is a tint.
  static HueScale of(Hue hue, bool is_of_two_inputs = false);

  /// Multiplies pixels by the colours of these values, as resources/shaders/picture.frag does. NaN leaves one as it is.
  void tint(std::span<const float> values, QRgb* pixels) const;
  /// On one line, at its right end.
  void paint_legend(Ink& ink, const QRect& line) const;
};

/// What a picture's hue says of a place, for the pointer: "phase −90°". Empty where it has none. It may wait for a GPU.
QString hue_text_at(const Picture& picture, double seconds, double hz);

}  // namespace hopscope
