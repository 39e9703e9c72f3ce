// A TimelineStore's files: finding them, syncing them, and joining their labels. timeline_edits.cpp shares edits out.
#include "engine/document/timeline_store.hpp"

#include <unordered_set>

#include "engine/document/label_places.hpp"

namespace hopscope {
namespace {

/// Few files need opening for their labels.
FileInfo info_for_labels(const FileFacts& file, const InputSpec& spec) {
  FileInfo info;
  info.time_base.expansion = file.expansion;
  info.time_base.center_hz = file.center_hz.value_or(0);
  if (!file.has_markers && file.gaps.empty() && file.expansion == 1 && file.rate_hz == std::round(file.rate_hz))
    return info;
  try {
    return open_input(spec).info;
  } catch (const FileError&) {
    return info;
  }
}

/// As the last file of a folder does while the recorder is still writing to it.
bool has_grown(const FileFacts& file, const InputSpec& spec) {
  try {
    const auto now = open_header(spec);
    return now && now->recording->length() > file.length && file.stated_start &&
           now->info.stated_start == file.stated_start;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

TimelineStore::TimelineStore(const Input& input, Access access)
    : recording_(input.recording), timeline_(*timeline_of(input)), access_(access) {
  if (input.spec.has_one_path()) root_ = input.spec.absolute_path();
  if (!root_.has_filename()) root_ = root_.parent_path();
}

TimelineStore::FileLabels& TimelineStore::file_of(std::size_t segment) {
  FileLabels& file = files_[segment];
  if (file.store) return file;

  const FileFacts& facts = timeline_.segments()[segment].file;
  const InputSpec spec = timeline_.spec_of(segment);
  DocumentStore::Known known = known_;
  known.place.is_fresh = !is_open_;
  if (!is_open_ || !has_grown(facts, spec)) known.place.quick_key = facts.content_key;
  file.store = std::make_unique<DocumentStore>(spec, access_, info_for_labels(facts, spec), known);
  return file;
}

std::vector<std::shared_ptr<const SideFileListing>> TimelineStore::list_folders() const {
  std::vector listings{SideFileListing::of(label_files.waiting_folder())};
  for (const std::string& folder : folders_) listings.push_back(SideFileListing::of(folder));
  return listings;
}

void TimelineStore::find_labelled_files() {
  const auto listings = list_folders();
  if (listings == listings_) return;

  std::unordered_set<std::string_view> listed_names;
  for (const auto& listing : listings) listed_names.insert(listing->names.begin(), listing->names.end());
  const auto has_listed_label_file = [&](const FileFacts& file) {
    if (listed_names.empty()) return false;
    return listed_names.contains(std::string(file.name()) + label_files.suffix) ||
           listed_names.contains(waiting_name_by_path(file.path));
  };
  // These were left behind by a move, or wait in the user's folder, and name their recording by its content.
  const auto keys_with_labels_elsewhere = label_files.keys_kept_elsewhere(folders_);
  const bool looks_for_old_reviews = !is_open_ && !known_.old_reviews->empty();

  for (std::size_t segment = 0; segment < timeline_.segments().size(); ++segment) {
    const FileFacts& file = timeline_.segments()[segment].file;
    const bool has_old_review = looks_for_old_reviews && !known_.old_reviews->parts_of({file.path}).empty();
    const bool has_labels_elsewhere = keys_with_labels_elsewhere.contains(file.content_key);
    if (file.has_markers || has_listed_label_file(file) || has_labels_elsewhere || has_old_review) file_of(segment);
  }
  listings_ = listings;
}

/// Saving a label file changes its folder. What does not, such as copying into one, is found by asking the files in
/// turn.
bool TimelineStore::may_have_news() {
  return access_ != Access::read_only && (list_folders() != listings_ || poll_next_files());
}

bool TimelineStore::poll_next_files() {
  constexpr std::size_t most_polled = 200;

  auto file = files_.lower_bound(next_polled_);
  for (std::size_t polled = 0; polled < std::min(most_polled, files_.size()); ++polled, ++file) {
    if (file == files_.end()) file = files_.begin();
    next_polled_ = file->first + 1;
    if (file->second.store->may_have_news()) return true;
  }
  return false;
}

bool TimelineStore::sync_file(std::size_t segment, const Edit& edit, Synced& result, const std::stop_token& stop) {
  FileLabels& file = file_of(segment);
  if (!file.is_read && !edit.empty()) sync_file(segment, {}, result, stop);
  try {
    // The edit was made on what the timeline showed, and the file may have changed since.
    const Replayed replayed = edit.empty() ? Replayed() : replay(edit, *file.labels);
    const LabelList& wanted = edit.empty() ? *file.labels : replayed.list;
    const Synced synced = file.store->sync(*file.labels, wanted, stop);
    result.conflicts += replayed.conflicts + synced.conflicts;
    result.warnings.insert(result.warnings.end(), synced.warnings.begin(), synced.warnings.end());
    result.has_unread_file = result.has_unread_file || synced.has_unread_file;
    if (*synced.labels != *file.labels) unplaced_.insert(segment);
    file.labels = synced.labels;
    file.is_read = true;
    return true;
  } catch (const FileError& error) {
    if (result.problem.empty()) result.problem = error.what();
    return false;
  }
}

void TimelineStore::track_latest(std::size_t segment) {
  constexpr std::size_t most_tracked = 64;
  std::erase(tracked_, segment);
  tracked_.push_front(segment);
  for (; tracked_.size() > most_tracked; tracked_.pop_back()) files_.at(tracked_.back()).store->stop_tracking();
}

std::vector<TimelineStore::Placed> TimelineStore::store_parts(const FileEdits& parts, Synced& result,
                                                              const std::stop_token& stop) {
  std::map<std::size_t, std::vector<Placed>> leaving;
  for (const auto& [segment, part] : parts) {
    if (sync_file(segment, part.in_file, result, stop)) {
      files_.at(segment).just_edited = part.edited;
      for (const Placed& moved : part.moved_here) leaving[moved.segment].push_back(moved);
    } else {
      const Edit& failed = part.on_timeline;
      result.unsaved.labels.insert(result.unsaved.labels.end(), failed.labels.begin(), failed.labels.end());
      result.unsaved.reviews.insert(result.unsaved.reviews.end(), failed.reviews.begin(), failed.reviews.end());
      if (failed.columns_before != failed.columns_after) {
        result.unsaved.columns_before = failed.columns_before;
        result.unsaved.columns_after = failed.columns_after;
      }
    }
    track_latest(segment);
  }

  // A label that moves to another file is stored there before it is removed here.
  std::vector<Placed> doubled;
  for (const auto& [segment, labels] : leaving) {
    Edit removal;
    for (const Placed& moved : labels)
      removal.labels.push_back({.id = moved.in_file.id, .before = moved.in_file.label});
    unplaced_.insert(segment);
    if (!sync_file(segment, removal, result, stop)) doubled.insert(doubled.end(), labels.begin(), labels.end());
    track_latest(segment);
  }
  return doubled;
}

bool TimelineStore::place_labels() {
  bool has_news = false;
  for (const std::size_t segment : unplaced_) {
    for (const Placed& placed : files_.at(segment).placed) by_id_.erase(placed.on_timeline.id);
  }

  // The files that were just edited come first, so that a label that has moved into one keeps its id.
  std::vector<std::size_t> segments(unplaced_.begin(), unplaced_.end());
  std::stable_partition(segments.begin(), segments.end(),
                        [this](std::size_t one) { return !files_.at(one).just_edited.empty(); });
  for (const std::size_t segment : segments) {
    FileLabels& file = files_.at(segment);
    const std::vector<Placed> before = std::exchange(file.placed, {});
    std::unordered_map<LabelId, const Placed*> known;
    for (const Placed& placed : before) known[placed.in_file.id] = &placed;
    for (const Placed& placed : file.just_edited) known[placed.in_file.id] = &placed;

    file.placed.reserve(file.labels->entries.size());
    for (const LabelEntry& entry : file.labels->entries) {
      const Placed* const earlier = known[entry.id];
      LabelEntry shown = earlier != nullptr ? earlier->on_timeline : LabelEntry{entry.id};
      if (earlier == nullptr || !same_content(earlier->in_file.label, entry.label)) {
        has_news = true;
        Label label = *entry.label;
        label.start_s = timeline_.seconds_of(segment, label.start_s);
        label.end_s = timeline_.seconds_of(segment, label.end_s);
        shown.label = std::make_shared<const Label>(std::move(label));
      }
      while (by_id_.contains(shown.id)) shown.id = id_after(shown.id);
      by_id_[shown.id] = &file.placed.emplace_back(Placed{segment, entry, shown});
    }
  }
  unplaced_.clear();
  for (auto& [segment, file] : files_) file.just_edited.clear();
  return has_news;
}

bool TimelineStore::shows(const Edit& edit) const {
  return std::ranges::all_of(edit.labels, [this](const LabelChange& change) {
    const auto found = by_id_.find(change.id);
    return change.after == (found != by_id_.end() ? found->second->on_timeline.label : nullptr);
  });
}

LabelList TimelineStore::columns_and_reviews(const LabelList& edited) const {
  LabelList stored;
  for (const auto& [segment, file] : files_) {
    if (file.labels->columns != stored.columns) stored = replay({.columns_after = file.labels->columns}, stored).list;
    for (const StoredReview& review : file.labels->reviews) stored.take_review(review);
  }
  for (Tier& tier : stored.columns.tiers) tier.start_s = tier.end_s = 0;  // They were one file's.

  LabelList all =
      replay({.columns_before = edited.columns, .columns_after = stored.columns}, {.columns = edited.columns}).list;
  all.reviews = stored.reviews;
  return all;
}

std::vector<LabelEntry> TimelineStore::all_entries(const LabelList& edited) const {
  std::vector<LabelEntry> all;
  all.reserve(by_id_.size());
  for (const LabelEntry& entry : edited.entries) {
    if (const auto found = by_id_.find(entry.id); found != by_id_.end()) all.push_back(found->second->on_timeline);
  }
  if (all.size() == by_id_.size()) return all;

  std::unordered_set<LabelId> listed;
  for (const LabelEntry& entry : all) listed.insert(entry.id);
  for (const auto& [segment, file] : files_) {
    for (const Placed& placed : file.placed) {
      if (!listed.contains(placed.on_timeline.id)) all.push_back(placed.on_timeline);
    }
  }
  return all;
}

LabelKeeper::Synced TimelineStore::sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop,
                                        const Progress& progress) {
  if (access_ == Access::read_only && is_open_) return {.labels = std::make_shared<const LabelList>(edited)};
  Synced result;
  if (folders_.empty()) {
    for (const auto& segment : timeline_.segments()) folders_.emplace(segment.file.folder());
    known_.place.folder = std::make_shared<const FileTracker>(root_);
    known_.old_reviews = OldReviews::load();
    if (access_ == Access::read_write) result.warnings = known_.old_reviews->problems();
  }

  // Looking for news can take long, so edits do not wait for it, unless they keep failing.
  const Edit edit = Edit::between(saved, edited);
  if (edit.empty() || had_trouble_ || !is_open_) {
    find_labelled_files();
    double done = 0;
    for (auto& [segment, file] : files_) {
      throw_if_stopped(stop);
      if (!file.is_read || file.store->may_have_news()) sync_file(segment, {}, result, stop);
      progress.report(++done / static_cast<double>(files_.size()));
    }
    is_open_ = true;
  }

  FileEdits parts;
  if (access_ == Access::read_write) {
    share_out_labels(edit, parts);
    share_out_columns(edit, parts);
    share_out_reviews(edit, edited, parts);
  }
  const std::vector<Placed> doubled = store_parts(parts, result, stop);
  const bool has_news = place_labels();
  for (const Placed& left : doubled) {
    for (const auto& [segment, in_file, shown] : files_.at(left.segment).placed) {
      if (in_file.id == left.in_file.id) result.unsaved.labels.push_back({.id = shown.id, .before = shown.label});
    }
  }

  had_trouble_ = !result.problem.empty();
  LabelList all = columns_and_reviews(edited);
  const bool has_only_this_edit = !has_news && !had_trouble_ && by_id_.size() == edited.entries.size() && shows(edit) &&
                                  last_result_ && last_result_->entries == saved.entries;
  if (has_only_this_edit) {  // The usual case, and far quicker than looking each label up.
    EntryWriter entries(edited.entries.size());
    for (const LabelEntry& entry : edited.entries) entries.add(entry);
    all.entries = entries.take();
  } else {
    all.entries = all_entries(edited);
  }
  result.labels = last_result_ = share(std::move(all));
  return result;
}

std::unique_ptr<LabelKeeper> make_label_keeper(const Input& input, LabelKeeper::Access access) {
  if (timeline_of(input) != nullptr) return std::make_unique<TimelineStore>(input, access);
  return std::make_unique<DocumentStore>(input.spec, access, input.info);
}

}  // namespace hopscope
