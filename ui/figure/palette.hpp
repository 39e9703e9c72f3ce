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

/// Writes an opaque pixel for each level, as resources/shaders/picture.frag does.
void colourise(std::span<const float> levels, DbRange range, const Palette& palette, QRgb* out);
/// For a picture in host memory.
QImage colourise(const Picture& picture, DbRange range, const Palette& palette);

}  // namespace hopscope
