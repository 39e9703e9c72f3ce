#pragma once

#include "engine/timeline/survey.hpp"

namespace hopscope {

/// Files that can lie on one timeline: of one recorder, rate and channel count, and on one kind of clock: all
/// with a zone, all without one, or all without a time.
struct FileGroup {
  std::string name;              ///< "S4A03895, 44.1 kHz, 1 channel, 96 files"
  std::vector<FileFacts> files;  ///< By their start, or else in natural order.
};

/// Ends the name of a group whose times have no zone, where those of others have.
constexpr const char* without_zone_words = " without a zone";

/// The largest first. Files with a problem are in none, and go to `unusable`.
std::vector<FileGroup> group_files(std::vector<FileFacts> files, std::vector<FileFacts>& unusable);

/// Gives a group's first file this start, and moves the others along. Files without times follow one another.
void move_to_start(std::vector<FileFacts>& files, const StartTime& start);

/// Neighbours that overlap by up to this are taken to follow one another. Names give times only to the second.
constexpr double joined_overlap_s = 1.5;

}  // namespace hopscope
