#pragma once

#include "engine/backend/backend.hpp"
#include "engine/dsp/pixel_columns.hpp"

/// Analysis around gaps. A frame that reaches into one would show the sound breaking off as a click, so only frames
/// that lie wholly within one recorded stretch count. A stretch too short for any gets the one nearest to its middle.
namespace hopscope {

/// The runs of frames that count among these, in order.
std::vector<FrameRange> counted_frames(const ColumnJob& job, FrameRange frames);
std::int64_t count_frames(const ColumnJob& job, FrameRange frames);
// These three may give frames outside the grid.
FrameRange whole_frames(const FrameGrid& frames, SampleRange samples);
/// Those that count in a stretch between two gaps.
FrameRange frames_in_stretch(const FrameGrid& frames, SampleRange stretch);
/// Likewise, but at the signal's own ends frames may overhang, as they do where it has no gaps.
FrameRange frames_in_stretch(const FrameGrid& frames, SampleRange stretch, std::int64_t signal_length);

/// Gives a pixel in a gap no column, and one beside a gap the nearest column of its stretch.
void keep_to_stretches(const ColumnJob& job, const PixelGrid& pixels, PixelColumns& columns);

/// Those that any of the pixels holds a part of.
SampleRange samples_in_pixels(const PixelGrid& grid, PixelRange pixels);
/// The runs of pixels in which nothing was recorded.
std::vector<Range> blank_pixels(const Gaps& gaps, const PixelGrid& pixels);

}  // namespace hopscope
