#pragma once

#include <stop_token>
#include <string_view>

#include "engine/audio/metadata/file_info.hpp"
#include "engine/source/recording.hpp"

/// Recorders that leave stretches out of a file, and say so in ways of their own. Each adds breaks to the info's time
/// base, whichever container the samples are in by now.
namespace hopscope {

/// Places the stretches that a HARP's `harp` chunk lists, and offers the first one's start time.
/// It reads no samples. `sample_bytes` is their size in a WAV file.
void place_harp_stretches(std::string_view chunk, const Recording& stored, int sample_bytes, FileInfo& info);

/// Whether its name or tags show it to be an AudioMoth's triggered file.
bool is_triggered(std::string_view file_name, int channels, const FileInfo& info);

/// Finds the markers that stand for what such a file has not recorded. That takes reading all of it.
/// Throws FileError or Cancelled.
void place_triggered_stretches(const Recording& stored, FileInfo& info, const std::stop_token& stop);

}  // namespace hopscope
