#pragma once

#include <QImage>
#include <array>
#include <span>

#include "engine/picture/picture.hpp"
#include "engine/settings/settings.hpp"

namespace hopscope {

/// From the lowest level to the highest. The shader and the CPU both colour from this table.
using Palette = std::array<QRgb, 256>;
const Palette& palette_of(Colormap colormap);
/// From blue through a pale grey to red, with both halves equally light.
const Palette& difference_palette();

/// With these colours at equal steps from one end to the other.
Palette palette_through(std::span<const QRgb> stops);

/// Writes an opaque pixel for each level, as resources/shaders/picture.frag does.
void colourise(std::span<const float> levels, DbRange range, const Palette& palette, QRgb* out);
/// The same for some pixels of a picture in host memory, counted row by row. One with hues needs a grey palette.
void colourise(const Picture& picture, Range pixels, DbRange range, const Palette& palette, QRgb* out);
QImage colourise(const Picture& picture, DbRange range, const Palette& palette);

}  // namespace hopscope
