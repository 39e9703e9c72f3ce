#pragma once

#include <filesystem>

#include "engine/audio/input.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/timeline/timeline.hpp"

/// Tables that name a file in each row.
namespace hopscope {

/// Whether a column of this name holds a file's name or folder.
bool names_file(std::string_view column);
/// As the row gives it, with slashes, in lower case, and without the extension, since recordings are often converted
/// after they were labelled. Empty where it names none.
std::string file_of(const Label& label);
/// How many different files the rows name.
std::size_t files_spanned(const LabelSet& set);

/// The rows of one recording, timed from its start. Its folders tell it from others of its name.
/// Throws FileError where they cannot, or where times that run on across files cannot be placed.
LabelSet for_recording(LabelSet set, const std::filesystem::path& recording, Warnings& warnings);

/// One table for many recordings. Any thread may call.
class RowsByFile {
 public:
  explicit RowsByFile(LabelSet set);
  /// As for_recording, in time that does not grow with the other recordings' rows, and without warnings.
  LabelSet of(const std::filesystem::path& recording) const;

 private:
  struct Index;
  std::shared_ptr<const Index> index_;
};

/// The file that a timeline's label belongs to: the one that it starts in. From a gap, the one that it reaches into, or
/// else the one before.
std::size_t segment_of(const Label& label, const Timeline& timeline);
/// Each file's rows, on the timeline. Rows that name no file count in the timeline's seconds.
LabelSet for_timeline(LabelSet set, const Timeline& timeline, Warnings& warnings);
/// The other way round: each label in its file's seconds, with the file in a column.
LabelSet by_file(LabelSet set, const Timeline& timeline);

/// Reads a file of labels, and keeps those of this input, on its time base. Throws as read_labels does.
LabelSet read_labels_for(const Input& input, const std::filesystem::path& path, LabelReading reading,
                         Warnings& warnings, const std::stop_token& stop = {});

}  // namespace hopscope
