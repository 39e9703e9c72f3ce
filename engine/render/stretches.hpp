#pragma once

#include "engine/dsp/pixel_columns.hpp"
#include "engine/render/backend.hpp"

/// Analysis around gaps. A frame that reaches into one would show the sound breaking off as a click, so only frames
/// that lie wholly within one recorded stretch count. A stretch too short for any gets the one nearest to its middle.
namespace hopscope {

/// The runs of frames that count among these, in order.
std::vector<Range> counted_frames(const ColumnJob& job, Range frames);
std::int64_t count_frames(const ColumnJob& job, Range frames);
// These three may give frames outside the grid.
Range whole_frames(const FrameGrid& frames, Range samples);
/// Those that count in a stretch between two gaps.
Range frames_in_stretch(const FrameGrid& frames, Range stretch);
/// Likewise, but at the signal's own ends frames may overhang, as they do where it has no gaps.
Range frames_in_stretch(const FrameGrid& frames, Range stretch, std::int64_t signal_length);

/// As Backend::analyse, from the frames that count. A column without any is left as it is.
StageTimes analyse_recorded(Backend& backend, const ColumnJob& job, Range columns, Buffer& out, std::int64_t first_slot,
                            const std::stop_token& stop, const Progress& progress = {});

/// Gives a pixel in a gap no column, and one beside a gap the nearest column of its stretch.
void keep_to_stretches(const ColumnJob& job, const PixelGrid& pixels, PixelColumns& columns);

/// Those that any of the pixels holds a part of.
Range samples_in_pixels(const PixelGrid& grid, Range pixels);
/// The runs of pixels in which nothing was recorded.
std::vector<Range> blank_pixels(const Gaps& gaps, const PixelGrid& pixels);

}  // namespace hopscope
