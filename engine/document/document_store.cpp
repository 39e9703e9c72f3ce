#include "engine/document/document_store.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "engine/base/file_lock.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/settings/preferences.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

bool file_exists(const fs::path& path) {
  std::error_code unknown;
  return !path.empty() && fs::exists(fs::symlink_status(path, unknown));
}

/// The data folder is made on demand. A recording's folder never is.
void make_folder_for(const fs::path& path) {
  std::error_code reported_by_locking;
  fs::create_directories(path.parent_path(), reported_by_locking);
}

/// The edits that a refuge holds for a home with these labels.
Edit edits_in_refuge(const LabelFile& refuge, const LabelList& home) {
  // Version 0.1.0 did not note what it had started from. Keeping the labels of both files is all that is safe.
  if (!refuge.originals) return Edit::importing(home, *refuge.list);

  std::unordered_map<LabelId, SharedLabel> edited;
  for (const LabelEntry& entry : refuge.list->entries) edited.emplace(entry.id, entry.label);
  Edit edit{.columns_after = refuge.list->columns};
  for (const auto& [id, original] : *refuge.originals)
    edit.labels.push_back({.id = id, .before = original, .after = edited[id]});
  return edit;
}

bool is_damaged(StoredFile& file, const std::stop_token& stop) {
  try {
    file.reread(stop);
    return false;
  } catch (const FileError& error) {
    return error.fault() == FileFault::damaged;
  }
}

/// Gives a label file a new name, unless that is taken. What cannot be moved is saved anew from memory.
void move_file(StoredFile& file, const fs::path& to, const std::stop_token& stop, Warnings& warnings) {
  const fs::path from = file.path();
  if (file_exists(from)) {
    std::error_code seen_below;
    try {
      const FileLock lock(to, stop);
      if (!file_exists(to)) fs::rename(from, to, seen_below);
    } catch (const FileError&) {
      // The new folder cannot be written, which the save that follows will report.
    }
  }
  if (file_exists(from)) warnings.push_back(fmt::format("The labels made so far are still in '{}'.", from.string()));
  file.set_path(to);
}

}  // namespace

DocumentStore::DocumentStore(InputSpec recording, Access access, const FileInfo& info)
    : recording_(std::move(recording)),
      access_(access),
      home_(LabelPlaces::of(recording_).home, info.time_base,
            {.list = std::make_shared<const LabelList>(LabelList::of(marker_labels(info.markers, info.time_base)))}),
      refuge_(LabelPlaces::of(recording_).refuge, info.time_base) {}

bool DocumentStore::may_have_news() const {
  return home_.may_have_changed() || (!refuge_.path().empty() && refuge_.may_have_changed());
}

DocumentStore::Synced DocumentStore::sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop,
                                          const Progress& progress) {
  Round round{.edit = Edit::between(saved, edited), .stop = stop, .progress = progress};
  const bool is_opening = !tracker_;
  if (is_opening) tracker_.emplace(recording_.path);

  if (access_ == Access::read_write) {
    if (recording_.is_file()) follow_recording(round);
    // Only opening tidies up. Later on, a file that looks damaged may be one that another program is still copying.
    const bool has_edits = !round.edit.empty();
    try {
      if (has_edits || (is_opening && (file_exists(refuge_.path()) || is_damaged(home_, stop)))) write_home(round);
    } catch (const FileError& error) {
      if (has_edits && refuge_.path().empty()) throw;
      if (has_edits) write_refuge(round, error.what());
    }
  }
  if (!round.result.labels) only_look(round);
  if (access_ == Access::read_only && !is_opening) round.result.labels = std::make_shared<const LabelList>(edited);
  round.result.home = home_.path();

  std::erase_if(round.result.warnings, [&](const std::string& sentence) { return !told_.insert(sentence).second; });
  return std::move(round.result);
}

void DocumentStore::follow_recording(Round& round) {
  Warnings& warnings = round.result.warnings;
  const bool has_edits = !round.edit.empty();
  const auto new_path = tracker_->moved_from(recording_.path);
  if (!new_path) {
    if (has_edits && !file_exists(recording_.path)) {
      warnings.push_back(fmt::format("'{}' is no longer where it was. Its labels are still kept as '{}'.",
                                     recording_.name(), home_.path().string()));
    }
    return;
  }

  InputSpec moved = recording_;
  moved.path = *new_path;
  const LabelPlaces places = LabelPlaces::of(moved);
  // Files move only with an edit, since the user may be about to rename the labels too, or to undo the move.
  const bool labels_have_moved = !file_exists(home_.path()) && file_exists(places.home);
  if (!has_edits && !labels_have_moved) return;

  move_file(home_, places.home, round.stop, warnings);
  move_file(refuge_, places.refuge, round.stop, warnings);
  warnings.push_back(fmt::format("'{}' was renamed or moved, and its labels have followed it to '{}'.",
                                 recording_.name(), places.home.string()));
  recording_ = moved;
}

void DocumentStore::write_home(Round& round) {
  if (refuge_.path().empty()) make_folder_for(home_.path());
  const FileLock home_lock(home_.path(), round.stop);
  const Found in_home = reread_for_writing(home_, round);

  std::optional<FileLock> refuge_lock;
  Found in_refuge = Found::nothing;
  if (file_exists(refuge_.path())) {
    try {
      refuge_lock.emplace(refuge_.path(), round.stop);
      in_refuge = reread_for_writing(refuge_, round);
    } catch (const FileError& error) {
      round.result.warnings.push_back(fmt::format("{} It is left as it is.", error.what()));
    }
  }

  const LabelSnapshot labels = merged(home_labels(in_home, in_refuge), in_refuge, round);
  const bool must_write = *labels != *home_.content().list || (in_home != Found::labels && !labels->entries.empty());
  if (must_write) home_.replace({.list = labels}, round.stop, round.progress);
  if (in_refuge == Found::labels) refuge_.remove();
  if (in_refuge == Found::labels && must_write) {
    round.result.warnings.push_back(
        fmt::format("Labels that were kept elsewhere have been merged into '{}'.", home_.path().string()));
  }

  round.result.labels = labels;
  if (in_home == Found::labels || must_write) round.result.path = home_.path();
}

void DocumentStore::write_refuge(Round& round, const std::string& home_problem) {
  try {
    make_folder_for(refuge_.path());
    const FileLock lock(refuge_.path(), round.stop);
    const Found in_refuge = reread_for_writing(refuge_, round);
    const Found in_home = look_at(home_, round);

    const LabelSnapshot home = home_labels(in_home, in_refuge);
    LabelFile file{.list = merged(home, in_refuge, round), .originals = std::vector<LabelEntry>()};
    for (const LabelChange& change : Edit::between(*home, *file.list).labels) {
      file.originals->push_back({.id = change.id, .label = change.before});
    }
    refuge_.replace(std::move(file), round.stop, round.progress);

    const std::string cause = in_home == Found::unusable ? "" : home_problem + ' ';  // Or else look_at has told it.
    round.result.warnings.push_back(fmt::format("{}Your edits are kept in '{}', and will be merged back when possible.",
                                                cause, refuge_.path().string()));
  } catch (const FileError& error) {
    throw FileError(fmt::format("{} {}", home_problem, error.what()));
  }
  round.result.labels = refuge_.content().list;
  round.result.path = refuge_.path();
}

/// It takes no lock, since a file is always replaced whole.
void DocumentStore::only_look(Round& round) {
  // The refuge comes first. It goes only after its edits have reached the home, so they are seen in one or the other.
  const Found in_refuge = refuge_.path().empty() ? Found::nothing : look_at(refuge_, round);
  const Found in_home = look_at(home_, round);

  round.result.labels = merged(home_labels(in_home, in_refuge), in_refuge, round);
  if (in_home == Found::labels) round.result.path = home_.path();
  if (in_refuge == Found::labels) round.result.path = refuge_.path();
}

LabelSnapshot DocumentStore::home_labels(Found in_home, Found in_refuge) const {
  // A home that has gone or cannot be read is taken to hold what it last did: as we saw it, or else as the refuge did.
  const LabelSnapshot& last_seen = home_.content().list;
  if (in_home == Found::labels || in_refuge == Found::nothing || !last_seen->entries.empty()) return last_seen;
  const Edit way_back = edits_in_refuge(refuge_.content(), {}).inverse();
  return std::make_shared<const LabelList>(replay(way_back, *refuge_.content().list).list);
}

LabelSnapshot DocumentStore::merged(LabelSnapshot home, Found in_refuge, Round& round) const {
  round.result.conflicts = 0;
  const auto take_in = [&](const Edit& edit) {
    if (edit.empty()) return;
    Replayed result = replay(edit, *home);
    home = std::make_shared<const LabelList>(std::move(result.list));
    // A mere look replays the refuge each time, and should not report the same conflicts each time.
    if (!round.edit.empty()) round.result.conflicts += result.conflicts;
  };
  if (in_refuge != Found::nothing) take_in(edits_in_refuge(refuge_.content(), *home));
  take_in(round.edit);
  return home;
}

DocumentStore::Found DocumentStore::reread_for_writing(StoredFile& file, Round& round) {
  try {
    return file.reread(round.stop) ? Found::labels : Found::nothing;
  } catch (const FileError& error) {
    const fs::path aside = error.fault() == FileFault::damaged ? keep_aside(file.path()) : fs::path();
    if (aside.empty()) throw;
    round.result.warnings.push_back(fmt::format("{} It is kept as '{}'.", error.what(), aside.string()));
    return Found::nothing;
  }
}

DocumentStore::Found DocumentStore::look_at(StoredFile& file, Round& round) {
  try {
    return file.reread(round.stop) ? Found::labels : Found::nothing;
  } catch (const FileError& error) {
    round.result.warnings.push_back(fmt::format("{} It is left as it is.", error.what()));
    return Found::unusable;
  }
}

}  // namespace hopscope
