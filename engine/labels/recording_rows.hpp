#pragma once

#include <filesystem>

#include "engine/labels/exchange.hpp"
#include "engine/timeline/timeline.hpp"

/// From tables that name a file in each row to an input's labels, and back.
namespace hopscope {

/// A table whose rows all name one file, which is not the recording. It may be the recording under an earlier name.
struct OtherRecording : FileError {
  OtherRecording(const std::filesystem::path& table, std::string named_file, std::string_view recording);
  std::string named_file;  ///< As LabelReading::recording_name takes it.
};

/// How many different files the rows name.
std::size_t files_spanned(const LabelSet& set);

/// The rows of one recording, timed from its start. Throws OtherRecording, or FileError where it cannot be known which
/// they are.
LabelSet for_recording(LabelSet set, const std::filesystem::path& table, const std::string& recording,
                       Warnings& warnings);

/// The file that a timeline's label belongs to: the one that it starts in. From a gap, the one that it reaches into, or
/// else the one before.
std::size_t segment_of(const Label& label, const Timeline& timeline);

/// Each file's rows, on the timeline. Rows of a table that is for no file in particular count in the timeline's
/// seconds.
LabelSet for_timeline(LabelSet set, const std::filesystem::path& table, const Timeline& timeline, Warnings& warnings);
/// The other way round: each label in its file's seconds, with the file in a column.
LabelSet by_file(LabelSet set, const Timeline& timeline);

/// By the paths that rows give.
using FileDurations = std::map<std::string, double>;
FileDurations durations_of(const Timeline& timeline);

/// Adds the two columns by which Raven places a row among several files. Where the files' durations are known, the
/// times then run on from file to file, as Raven's own do.
LabelSet with_raven_places(LabelSet set, const FileDurations& durations_s = {});

/// Reads a file of labels, and keeps those of this input, on its time base. Throws as read_labels and for_recording do.
LabelSet read_labels_for(const Input& input, const std::filesystem::path& path, LabelReading reading,
                         Warnings& warnings, const std::stop_token& stop = {});

}  // namespace hopscope
