#pragma once

#include <map>

#include "engine/settings/notes.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

/// The notes of an input's recordings and folders on disk, kept as labels are: every write locks, rereads and merges,
/// they follow their recording, and changes that cannot go home wait in the data folder. One thread at a time may use
/// it.
class NoteStore {
 public:
  struct Synced {
    Warnings warnings;
    /// Notes have turned up that the input was opened without.
    bool has_found_more = false;
    /// Another call of `gather` may be able to bring them home.
    bool has_waiting = false;
  };

  /// Touches no file.
  explicit NoteStore(const Input& input)
      : spec_(input.spec), recording_(input.spec.timeline ? input.recording : nullptr) {}

  /// Brings home what waits or has strayed. Call it soon after opening, since it also learns the recordings' content.
  /// Throws only Cancelled.
  Synced gather(const std::stop_token& stop = {});

  /// `subject` is the input's file or folder, or the folder of its file, by the path that it had at opening. An empty
  /// value removes its option. Throws Cancelled, or FileError where there is no place for the changes.
  Synced save(const std::filesystem::path& subject, const SettingWords& changes, const std::stop_token& stop = {});

 private:
  struct Subject {
    RecordingPlace recording;                   ///< Itself or, for a folder, one inside.
    std::shared_ptr<const FileTracker> folder;  ///< Null for a recording.
    std::string name_in_folder;                 ///< As WaitingNotes has it, from when the recording was last in there.
  };

  void open();
  void add_folder(const std::filesystem::path& folder);
  static void look_at(Subject& subject);
  /// Throws FileError where the subject has gone.
  static std::filesystem::path home_of(const Subject& subject);
  static void take_in_stray(Subject& subject, Synced& result, const std::stop_token& stop);
  static Owner owner_of(Subject& subject);
  std::vector<WaitingNotes> waiting_for(Subject& subject) const;
  void sync(Subject& subject, const NotedValues& changes, Synced& result, const std::stop_token& stop);

  InputSpec spec_;
  std::shared_ptr<const Recording> recording_;  ///< Of a timeline, until it has been opened.
  std::optional<RecordingPlace::Known> first_known_;
  std::filesystem::path first_path_;
  std::unordered_set<std::uint64_t> content_keys_;  ///< Of all the input's recordings.
  std::map<std::filesystem::path, Subject> subjects_;
};

}  // namespace hopscope
