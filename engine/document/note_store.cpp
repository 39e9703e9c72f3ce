#include "engine/document/note_store.hpp"

#include <fmt/format.h>

#include <chrono>

#include "engine/audio/folder.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

fs::path subject_key(const fs::path& subject) { return (InputSpec{subject}.absolute_path() / "").parent_path(); }

/// All waiting notes share one lock.
fs::path waiting_lock_path() { return note_files.waiting_folder() / "all"; }

NotedValues all_changes(const std::vector<WaitingNotes>& waiting, const NotedValues& latest) {
  NotedValues values;
  for (const WaitingNotes& notes : waiting) take_later_values(values, read_notes_file(notes.path));
  take_later_values(values, latest);
  return values;
}

/// Later than all that the user can have seen, even if that was set by a clock that is ahead.
NotedValues set_now(const SettingWords& changes, const fs::path& home) {
  NotedValues known;
  try {
    known = read_notes_file(home);
  } catch (const FileError&) {
    // Saving will tell.
  }
  const std::int64_t now_ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  NotedValues values;
  for (const auto& [name, text] : changes) values[name] = {text, std::max(now_ms, known[name].set_ms + 1)};
  return values;
}

void remove_waiting(const std::vector<WaitingNotes>& waiting, const fs::path& but_for) {
  for (const WaitingNotes& notes : waiting) {
    std::error_code error;
    if (notes.path != but_for && !fs::remove(notes.path, error) && error)
      throw FileError("remove", notes.path.string(), to_lower(error.message()));
  }
  if (!waiting.empty()) sync_folder(note_files.waiting_folder());
}

}  // namespace

void NoteStore::open() {
  const auto recording = std::exchange(recording_, nullptr);
  const auto* const timeline = dynamic_cast<const Timeline*>(recording.get());
  std::set<std::string> folders{path_text(folder_of(spec_))};
  if (timeline == nullptr) {
    first_path_ = spec_.absolute_path();
    RecordingPlace place(first_path_, {});
    place.track();
    first_known_ = {place.quick_key()};
    content_keys_.insert(place.quick_key());
    subjects_.emplace(first_path_, Subject{.recording = std::move(place)});
  } else {
    first_path_ = timeline->segments().front().file.path;
    first_known_ = {timeline->segments().front().file.content_key};
    for (const auto& segment : timeline->segments()) folders.emplace(segment.file.folder());
    const auto keys = note_files.keys_kept_elsewhere(folders);
    for (const auto& segment : timeline->segments()) {
      const FileFacts& file = segment.file;
      content_keys_.insert(file.content_key);
      if (keys.contains(file.content_key) || &segment == &timeline->segments().front())
        subjects_.emplace(file.path, Subject{.recording = RecordingPlace(file.path, {file.content_key, true})});
    }
  }

  add_folder(subject_key(folder_of(spec_)));
  for (const WaitingNotes& notes : WaitingNotes::all()) {
    for (fs::path folder = first_path_.parent_path(); notes.are_for_a_folder() && folder.has_relative_path();
         folder = folder.parent_path()) {
      if (notes.owner.name.starts_with(WaitingNotes::mark_of(folder)) || notes.are_for(folder)) add_folder(folder);
    }
  }
}

void NoteStore::add_folder(const fs::path& folder) {
  RecordingPlace::Known known = *first_known_;
  known.folder = std::make_shared<const FileTracker>(folder);
  known.is_fresh = true;
  Subject subject{.recording = RecordingPlace(first_path_, known), .folder = known.folder};
  look_at(subject);
  subjects_.emplace(folder, std::move(subject));
}

void NoteStore::look_at(Subject& subject) {
  subject.recording.look();
  const auto folder = subject.folder ? subject.folder->path_now() : std::nullopt;
  if (!folder) return;
  const fs::path inside = subject.recording.path().lexically_relative(*folder);
  if (subject.name_in_folder.empty() || !path_text(inside).starts_with(".."))
    subject.name_in_folder = WaitingNotes::mark_of(*folder) + path_text(inside) + "//";
}

Owner NoteStore::owner_of(Subject& subject) {
  Owner owner = subject.recording.owner();
  if (!subject.folder) return owner;

  // One recording alone would take the folder's notes along when it is moved to another.
  owner.name = subject.name_in_folder;
  const fs::path folder = subject.folder->path_now().value_or("");
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!has_recording_name(path_text(entry->path())) || entry->path() == subject.recording.path()) continue;
    owner.name += path_text(entry->path().lexically_relative(folder));
    break;
  }
  return owner;
}

std::vector<WaitingNotes> NoteStore::waiting_for(Subject& subject) const {
  const auto of_recording = subject.folder ? std::vector<fs::path>() : note_files.waiting_for(subject.recording);
  const auto folder = subject.folder ? subject.folder->path_now() : std::nullopt;
  const std::string mark = subject.name_in_folder.substr(0, subject.name_in_folder.find('/') + 1);

  std::vector<WaitingNotes> waiting = WaitingNotes::all();
  std::erase_if(waiting, [&](const WaitingNotes& notes) {
    if (!notes.are_for_a_folder()) return std::ranges::count(of_recording, notes.path) == 0;
    // The inode alone proves nothing, since every memory card's top folder has the same.
    if (!subject.folder || !content_keys_.contains(notes.owner.quick_key)) return true;
    return !notes.owner.name.starts_with(mark) && !(folder && notes.are_for(*folder));
  });

  return waiting;
}

fs::path NoteStore::home_of(const Subject& subject) {
  const RecordingPlace::Status status = subject.recording.status();
  if (!subject.folder && status == RecordingPlace::Status::here) return note_files.home_of(subject.recording.path());

  // Where another recording has taken the place of the one that we knew, it is another card.
  const auto folder = subject.folder ? subject.folder->path_now() : std::nullopt;
  const bool is_other_card = status == RecordingPlace::Status::replaced &&
                             path_text(subject.recording.path()).starts_with(path_text(folder.value_or("")) + '/');
  if (folder && !is_other_card) return notes_path(*folder);
  throw FileError(fmt::format("'{}' is no longer where it was.", subject.recording.path().filename().string()));
}

void NoteStore::take_in_stray(Subject& subject, Synced& result, const std::stop_token& stop) {
  const fs::path home = home_of(subject);
  for (const fs::path& stray : note_files.strays_of(subject.recording)) {
    note_files.remember_home(subject.recording);  // First, in case this process ends in the middle.
    if (!move_side_file(stray, home, stop)) {
      const FileLock lock(home, stop);
      const FileLock stray_lock(stray, stop);
      change_notes_file(home, read_notes_file(stray), owner_of(subject));
      std::error_code is_merged_again;
      fs::remove(stray, is_merged_again);
    }
    result.has_found_more = true;
  }
  if (is_taken(home)) note_files.remember_home(subject.recording);
}

void NoteStore::sync(Subject& subject, const NotedValues& changes, Synced& result, const std::stop_token& stop) {
  look_at(subject);
  std::vector<WaitingNotes> waiting = waiting_for(subject);
  // Opening finds waiting notes only by the names that they were saved under.
  const auto was_missed = [&](const WaitingNotes& notes) {
    return subject.folder ? !notes.are_for(subject.folder->path_now().value_or(""))
                          : notes.owner.name != subject.recording.path().filename();
  };
  const bool were_missed =
      subject.recording.status() == RecordingPlace::Status::here && std::ranges::any_of(waiting, was_missed);

  try {
    const fs::path home = home_of(subject);
    if (!subject.folder) take_in_stray(subject, result, stop);
    const bool only_removes = std::ranges::all_of(changes, [](const auto& one) { return one.second.text.empty(); });
    if (waiting.empty() && (changes.empty() || (only_removes && !is_taken(home)))) return;
    const FileLock home_lock(home, stop);
    std::optional<FileLock> waiting_lock;
    if (!waiting.empty()) waiting_lock.emplace(waiting_lock_path(), stop);
    waiting = waiting_for(subject);

    const auto owner = subject.folder ? std::nullopt : std::optional(owner_of(subject));
    if (owner) note_files.remember_home(subject.recording);
    change_notes_file(home, all_changes(waiting, changes), owner);
    remove_waiting(waiting, {});
  } catch (const FileError& home_error) {
    result.has_waiting = result.has_waiting || !waiting.empty() || !changes.empty();
    if (changes.empty() && !were_missed) return;
    try {
      const Owner owner = owner_of(subject);
      const fs::path path = note_files.waiting_path_for(owner);
      make_folder_for(path);
      const FileLock lock(waiting_lock_path(), stop);
      waiting = waiting_for(subject);
      change_notes_file(path, all_changes(waiting, changes), owner);
      remove_waiting(waiting, path);
      result.warnings.push_back(
          fmt::format("{} The notes are kept in '{}', and go back to the recording when they can.", home_error.what(),
                      path.string()));
    } catch (const FileError& error) {
      if (changes.empty()) return;
      throw FileError(fmt::format("{} {}", home_error.what(), error.what()));
    }
  }
  result.has_found_more = result.has_found_more || were_missed;
}

NoteStore::Synced NoteStore::gather(const std::stop_token& stop) {
  if (!first_known_) open();
  Synced result;
  for (auto& [path, subject] : subjects_) {
    throw_if_stopped(stop);
    sync(subject, {}, result, stop);
  }
  return result;
}

NoteStore::Synced NoteStore::save(const fs::path& subject, const SettingWords& changes, const std::stop_token& stop) {
  if (!first_known_) open();
  const fs::path key = subject_key(subject);
  if (!subjects_.contains(key)) subjects_.emplace(key, Subject{.recording = RecordingPlace(key, {})});
  Synced result;
  sync(subjects_.at(key), set_now(changes, notes_path(key)), result, stop);
  return result;
}

}  // namespace hopscope
