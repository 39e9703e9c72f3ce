#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "engine/settings/notes.hpp"

namespace hopscope {

/// Works out what the user has said of each file: in its own notes, and in those of all folders above it. Every way of
/// opening a file goes through here, so that it has the same facts alone, in a batch and on a timeline.
///
/// It reads each folder's notes once, and so does not see later changes. Any thread may call.
class NoteReader {
 public:
  /// `cache` is as in TimelineSpec.
  explicit NoteReader(std::filesystem::path cache = {});

  enum class OwnNotes { possible, none };
  /// Sets the spec's `noted`, and its calibration if it takes the noted one. The nearest note wins, option by option.
  /// Returns a sentence for each thing in the notes that could not be used. Throws only Cancelled.
  Warnings add_to(InputSpec& file, const std::stop_token& stop, OwnNotes own = OwnNotes::possible);

 private:
  /// A folder whose notes give the start of its first file, and so stand for an offset.
  struct FolderStart {
    std::filesystem::path folder;
    StartTime start;
    std::mutex mutex;
    std::optional<std::map<std::string, StartTime>> of_files = std::nullopt;  ///< By path, once one is needed.
  };

  /// A folder's notes over those of the folders above it.
  struct Inherited {
    Notes notes;
    std::shared_ptr<FolderStart> folder_start;
  };

  const Inherited& inherited_in(const std::filesystem::path& folder);
  std::optional<StartTime> start_under(FolderStart& note, const InputSpec& file, const std::stop_token& stop) const;

  std::filesystem::path cache_;
  std::set<std::string> names_with_waiting_notes_;
  bool heeds_folder_starts_ = true;
  std::recursive_mutex mutex_;
  std::map<std::string, Inherited> folders_;
};

}  // namespace hopscope
