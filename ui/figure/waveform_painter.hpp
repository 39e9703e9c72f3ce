#pragma once

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// The sample value at the top of a waveform's row: the next round number from its largest, so that the axis can name
/// it.
double full_scale_of(const Trace& trace);

/// For the row's two ends and its zero.
std::vector<Tick> waveform_ticks(const Trace& trace, double full_scale, bool has_room_for_zero);

/// Draws the pixels' extremes or, zoomed in, the samples themselves, with a red mark wherever the recording clips.
/// A trace made for an earlier view is stretched to its place.
void paint_waveform(Ink& ink, const RowView& view, const Trace& trace, double full_scale);

}  // namespace hopscope
