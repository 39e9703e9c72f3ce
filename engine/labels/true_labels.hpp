#pragma once

#include "engine/audio/metadata/file_info.hpp"
#include "engine/labels/label_file.hpp"

/// Labels that were placed by a file's stored samples, brought to where those truly lie.
namespace hopscope {

/// The same labels, with the same ids, on the same sounds. Those that come out equal to one in `known` are shared.
LabelFile on_time_base(LabelFile file, const TimeBase& base, const LabelList* known = nullptr);

LabelSet marker_labels(const std::vector<FileInfo::Marker>& markers, const TimeBase& base);
/// The way back.
std::vector<FileInfo::Marker> label_markers(LabelSet set, const TimeBase& base);

}  // namespace hopscope
