#pragma once

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// Covers what was not recorded, so that it cannot be taken for silence. Gaps too narrow for that get a notch.
std::unique_ptr<Overlay> make_gap_overlay();

/// The covering alone, without words or notches, for a bare picture.
void cover_gaps(QPainter& painter, const RowView& view);

}  // namespace hopscope
