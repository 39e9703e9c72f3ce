#include "engine/document/document_store.hpp"

#include <fmt/format.h>

#include "engine/document/label_places.hpp"
#include "engine/document/stand_in.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/paths.hpp"
#include "engine/settings/preferences.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using PlaceStatus = RecordingPlace::Status;

/// One that stands in for no other; or null.
static const StoredFile* first_original_among(const std::vector<StoredFile>& files) {
  const auto found = std::ranges::find_if(files, [](const StoredFile& file) { return !file.content().originals; });
  return found != files.end() ? &*found : nullptr;
}

DocumentStore::DocumentStore(InputSpec recording, Access access, const FileInfo& info, Known known)
    : recording_(std::move(recording)),
      access_(access),
      time_base_(info.time_base),
      known_(std::move(known)),
      home_(label_home_of(recording_), time_base_,
            {.list = std::make_shared<const LabelList>(LabelList::of(marker_labels(info.markers, time_base_)))}) {}

void DocumentStore::open(Round& round) {
  if (recording_.is_file()) place_.emplace(recording_.absolute_path(), known_.place);
  if (place_ && !known_.place.quick_key) place_->track();
  if (!known_.old_reviews) {
    known_.old_reviews = OldReviews::load();
    if (access_ == Access::read_write) round.result.warnings = known_.old_reviews->problems();
  }
  old_reviews_ = known_.old_reviews->parts_of(recording_);
}

void DocumentStore::stop_tracking() {
  if (place_) place_->stop_tracking();
}

bool DocumentStore::may_have_news() {
  if (access_ == Access::read_only) return false;
  if (home_.may_have_changed() || std::ranges::any_of(waiting_, &StoredFile::may_have_changed)) return true;
  if (!place_) return false;
  if (place_->may_have_changed() || label_files.waiting_candidates(place_->quick_key()) != waiting_candidates_)
    return true;

  const bool could_go_home = is_recording_here() && !is_home_unusable_;
  return !waiting_.empty() && could_go_home && may_write_in(place_->path().parent_path());
}

DocumentStore::Synced DocumentStore::sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop,
                                          const Progress& progress) {
  if (access_ == Access::read_only && is_open_) return {.labels = std::make_shared<const LabelList>(edited)};
  Round round{.edit = Edit::between(saved, edited), .stop = stop, .progress = progress};
  const bool is_opening = !std::exchange(is_open_, true);
  if (is_opening) open(round);
  if (place_) find_home(round);

  const bool has_edits = !round.edit.empty();
  if (access_ == Access::read_write) {
    if (place_ && has_edits) place_->track();
    // While it is open, labels follow only with an edit: the user may be about to rename them too, or to undo the move.
    if (place_ && (has_edits || is_opening || has_followed_)) bring_home_to_recording(round);
    read_waiting(round);
    const auto is_tied_to_path = [](const StoredFile& file) { return !Owner::named_in(file.path()); };
    try {
      if (has_edits || !waiting_.empty() || !old_reviews_.empty() || !former_homes_.empty()) write_home(round);
    } catch (const FileError& home_error) {
      try {
        if (!place_) throw;
        if (has_edits || !old_reviews_.empty() || std::ranges::any_of(waiting_, is_tied_to_path))
          write_waiting(round, home_error.what());
      } catch (const FileError&) {
        if (has_edits) throw;
      }
    }
  }
  if (!round.result.labels) only_look(round);

  round.result.has_unread_file = is_home_unusable_;
  const bool is_at_home = place_ && is_recording_here() && round.result.path == label_files.home_of(place_->path());
  if (is_at_home && access_ == Access::read_write) label_files.remember_home(*place_);
  std::erase_if(round.result.warnings, [&](const std::string& sentence) { return !told_.insert(sentence).second; });
  return std::move(round.result);
}

bool DocumentStore::is_ours(const fs::path& label_file) const {
  const auto owner = Owner::named_in(label_file);
  if (owner) return owner->quick_key == place_->quick_key();
  return home_.stamp().exists && FileStamp::of(label_file) == home_.stamp();
}

void DocumentStore::find_home(Round& round) {
  std::vector<fs::path> known{home_.path()};
  for (const StoredFile& former : std::exchange(former_homes_, {})) known.push_back(former.path());
  if (place_->look() != PlaceStatus::here) return;

  const fs::path beside = label_files.home_of(place_->path());
  std::vector<fs::path> strays = label_files.strays_of(*place_);
  for (const fs::path& path : known) {
    if (path != beside && std::ranges::count(strays, path) == 0 && is_ours(path)) strays.insert(strays.begin(), path);
  }
  home_.set_path(is_taken(beside) || strays.empty() ? beside : strays.front());

  for (const fs::path& path : strays) {
    // One that could not be removed after merging would bring deleted labels back each time.
    if (path == home_.path() || !may_write_in(path.parent_path())) continue;
    try {
      if (StoredFile former(path, time_base_); former.reread(round.stop)) former_homes_.push_back(former);
    } catch (const FileError&) {
      // It may be readable next time.
    }
  }
}

void DocumentStore::bring_home_to_recording(Round& round) {
  const fs::path from = home_.path();
  const fs::path beside = label_files.home_of(place_->path());
  if (!is_recording_here() || from == beside) return;
  label_files.remember_home(*place_);  // First, in case this process ends in the middle.
  if (!move_side_file(from, beside, round.stop)) return;

  home_.set_path(beside);
  has_followed_ = true;
  round.result.warnings.push_back(
      fmt::format("The recording was renamed or moved, and its labels have followed it to '{}'.", beside.string()));

  // Notes that were written by hand do not name their recording, so they could not follow it by themselves.
  const fs::path former_recording = path_text(from).substr(0, path_text(from).rfind(label_files.suffix));
  const fs::path notes = note_files.home_of(former_recording);
  if (!is_taken(former_recording) && is_taken(notes) && !Owner::named_in(notes) &&
      move_side_file(notes, note_files.home_of(place_->path()), round.stop))
    round.result.warnings.emplace_back("Its notes have followed too. They hold from its next opening.");
}

/// All of one recording's waiting files share one lock.
fs::path DocumentStore::waiting_lock_path() const {
  return label_files.waiting_path_for({.quick_key = place_->quick_key()});
}

void DocumentStore::read_waiting(Round& round) {
  if (!place_) return;
  waiting_candidates_ = label_files.waiting_candidates(place_->quick_key());
  std::vector<fs::path> paths = label_files.waiting_for(*place_);
  const fs::path by_path = label_files.waiting_folder() / waiting_name_by_path(path_text(recording_.absolute_path()));
  if (is_taken(by_path)) paths.push_back(by_path);
  // Those that are known stay ours, though a recording that grows gets another key.
  for (const StoredFile& known : waiting_) std::erase(paths, known.path());
  for (const fs::path& path : paths) waiting_.emplace_back(path, time_base_);

  LabelSnapshot gone;
  waiting_.remove_if([&](StoredFile& file) {
    try {
      if (file.reread(round.stop)) return false;
      if (file.has_been_stored()) gone = file.content().list;
      return true;
    } catch (const FileError& error) {
      round.result.warnings.push_back(fmt::format("{} It is left as it is.", error.what()));
      return true;
    }
  });
  if (gone && waiting_.empty()) home_.assume(gone);  // Another window has brought them home.
}

void DocumentStore::write_home(Round& round) {
  if (!place_) make_folder_for(home_.path());
  if (!is_recording_here() && (place_->status() == PlaceStatus::missing || !is_ours(home_.path())))
    throw FileError(fmt::format("'{}' is no longer where it was.", recording_.name()));

  // Only an edit is worth waiting for.
  const auto patience = round.edit.empty() ? FileLock::usual_patience / 50 : FileLock::usual_patience;
  const FileLock home_lock(home_.path(), round.stop, patience);
  std::optional<FileLock> waiting_lock;
  if (!waiting_.empty()) {
    waiting_lock.emplace(waiting_lock_path(), round.stop, patience);
    read_waiting(round);
  }
  is_home_unusable_ = true;
  const Found in_home = home_.reread(round.stop) ? Found::labels : Found::nothing;
  is_home_unusable_ = false;

  const LabelSnapshot before = labels_at_home(in_home, round.edit);
  const LabelSnapshot labels = merged(before, round);
  // Even an empty file tells other windows what has become of the waiting edits.
  const bool needs_file = *labels != LabelList() || !waiting_.empty();
  const bool must_write = *labels != *home_.content().list || (in_home != Found::labels && needs_file) ||
                          !changes_of_lost_labels(round.edit, *before).empty();
  if (must_write && place_ && is_recording_here()) label_files.remember_home(*place_);
  if (must_write) home_.replace(new_home_file(in_home, *before, round.edit, labels), round.stop, round.progress);
  round.result.labels = labels;
  if (in_home == Found::labels || must_write) round.result.path = home_.path();

  if (must_write && !waiting_.empty()) {
    round.result.warnings.push_back(
        fmt::format("Labels that were kept elsewhere have been merged into '{}'.", home_.path().string()));
  }
  for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front().remove();
  finish_migration();
}

/// After a move, another window may have begun a new home from an outdated memory of the old one. These are the changes
/// of labels that it then lacks, or has though they were removed.
std::vector<LabelChange> DocumentStore::changes_of_lost_labels(const Edit& edit, const LabelList& at_home) const {
  if (home_.path() == label_home_of(recording_) || !waiting_.empty() || !former_homes_.empty()) return {};
  std::vector<LabelChange> changes = edit.labels;
  std::unordered_set<LabelId> present;
  for (const LabelEntry& entry : at_home.entries) present.insert(entry.id);
  std::erase_if(changes,
                [&](const LabelChange& change) { return (change.before != nullptr) == present.contains(change.id); });
  return changes;
}

/// A home that is written anew, because the old one has gone, stands in for it. If that turns up again, as when the
/// recording is moved back to it, it must not bring back what has been changed or removed since.
LabelFile DocumentStore::new_home_file(Found in_home, const LabelList& before, const Edit& edit,
                                       const LabelSnapshot& labels) {
  LabelList original;
  if (in_home != Found::labels) {
    if (home_.has_been_stored() || !waiting_.empty()) original = before;
  } else if (home_.content().originals && first_original_among(former_homes_) == nullptr) {
    original = before_edits_in(home_.content(), before);
  }
  original = before_edit({.labels = changes_of_lost_labels(edit, before)}, original);

  LabelFile file = original.entries.empty() ? LabelFile{.list = labels} : stand_in_for(original, labels);
  if (place_) file.owner = place_->owner().text();
  return file;
}

void DocumentStore::write_waiting(Round& round, const std::string& home_problem) {
  try {
    const fs::path path = label_files.waiting_path_for(place_->owner());
    make_folder_for(path);
    const FileLock lock(waiting_lock_path(), round.stop);
    read_waiting(round);
    const auto is_target = [&](const StoredFile& file) { return file.path() == path; };
    if (is_taken(path) && std::ranges::none_of(waiting_, is_target) && keep_aside(path).empty())
      throw FileError("write", path.string(), "it cannot be read");

    const Found in_home = look_at_home(round);
    const LabelSnapshot at_home = labels_at_home(in_home, round.edit);
    StoredFile target(path, time_base_);
    LabelFile file = stand_in_for(*at_home, merged(at_home, round));
    file.owner = place_->owner().text();
    target.replace(std::move(file), round.stop, round.progress);
    waiting_.remove_if(is_target);
    for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front().remove();
    waiting_.push_back(target);

    const bool is_told = in_home == Found::unusable && is_recording_here();
    round.result.warnings.push_back(
        fmt::format("{}Your edits are kept in '{}', and go back to the recording when they can.",
                    is_told ? "" : home_problem + ' ', path.string()));
    round.result.labels = target.content().list;
    round.result.path = path;
    finish_migration();
  } catch (const FileError& error) {
    throw FileError(fmt::format("{} {}", home_problem, error.what()));
  }
}

/// It takes no lock, since a file is always replaced whole.
void DocumentStore::only_look(Round& round) {
  // A waiting file goes only after its edits have reached home, so in this order they are seen in one or the other.
  read_waiting(round);
  const Found in_home = look_at_home(round);
  round.result.labels = merged(labels_at_home(in_home, round.edit), round);
  if (in_home == Found::labels) round.result.path = home_.path();
  if (!waiting_.empty()) round.result.path = waiting_.back().path();
}

DocumentStore::Found DocumentStore::look_at_home(Round& round) {
  if (!is_recording_here() && is_taken(home_.path()) && !is_ours(home_.path())) return Found::unusable;
  try {
    is_home_unusable_ = false;
    return home_.reread(round.stop) ? Found::labels : Found::nothing;
  } catch (const FileError& error) {
    is_home_unusable_ = true;
    const bool may_be_arriving = error.fault() == FileFault::damaged;
    round.result.warnings.push_back(fmt::format("{} It is left as it is{}.", error.what(),
                                                may_be_arriving ? ", since it may still be being copied" : ""));
    return Found::unusable;
  }
}

LabelSnapshot DocumentStore::labels_at_home(Found in_home, const Edit& edit) const {
  if (in_home == Found::labels || waiting_.empty()) return home_.content().list;

  // A home that has gone or cannot be read is taken to hold what it last did, as we and the waiting files saw it.
  LabelList labels = *home_.content().list;
  for (const StoredFile& file : waiting_) {
    const LabelList& seen = *file.content().list;
    labels = replay(Edit::between({}, seen), labels, OnConflict::keep_theirs).list;
  }
  labels = before_edit({.labels = edit.labels}, labels);
  for (const StoredFile& file : waiting_) labels = before_edits_in(file.content(), labels);
  return share(std::move(labels));
}

LabelSnapshot DocumentStore::merged(LabelSnapshot labels, Round& round) const {
  round.result.conflicts = 0;
  const auto take_in = [&](const Edit& edit) {
    if (edit.empty()) return;
    Replayed result = replay(edit, *labels);
    labels = share(std::move(result.list));
    // A mere look replays the waiting edits each time, and should not report the same conflicts each time.
    if (!round.edit.empty()) round.result.conflicts += result.conflicts;
  };

  const StoredFile* const original = home_.content().originals ? first_original_among(former_homes_) : nullptr;
  if (original != nullptr) {
    labels = original->content().list;
    take_in(edits_in(home_.content(), *labels));
  }
  for (const StoredFile& file : former_homes_) {
    if (&file != original) take_in(edits_in(file.content(), *labels));
  }
  for (const StoredFile& file : waiting_) take_in(edits_in(file.content(), *labels));
  const bool are_stored = home_.has_been_stored() || !waiting_.empty();
  for (const OldReviews::Part& part : old_reviews_) {
    // Its accepted hits are among labels that cannot be read yet.
    if (!is_home_unusable_) take_in(part.edit_for(*labels, are_stored, recording_.name()));
  }
  take_in(round.edit);
  return labels;
}

/// All that merged() takes in has just been stored.
void DocumentStore::finish_migration() {
  std::error_code stays_as_a_copy;
  for (const StoredFile& former : std::exchange(former_homes_, {})) {
    if (FileStamp::of(former.path()) == former.stamp()) fs::remove(former.path(), stays_as_a_copy);
  }
  if (is_home_unusable_) return;
  for (const OldReviews::Part& part : std::exchange(old_reviews_, {})) known_.old_reviews->note_stored(part);
}

}  // namespace hopscope
