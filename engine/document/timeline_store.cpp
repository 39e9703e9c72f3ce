#include "engine/document/timeline_store.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "engine/base/hash.hpp"
#include "engine/labels/recording_rows.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

SharedLabel shifted(const SharedLabel& label, double seconds) {
  if (!label) return nullptr;
  Label moved = *label;
  moved.start_s += seconds;
  moved.end_s += seconds;
  return std::make_shared<const Label>(std::move(moved));
}

}  // namespace

TimelineStore::TimelineStore(const Input& input, Access access)
    : recording_(input.recording),
      timeline_(*timeline_of(input)),
      access_(access),
      home_(LabelPlaces::of(input.spec).home) {
  for (const auto& segment : timeline_.segments()) folders_.emplace(segment.file.folder());
  folders_.insert(LabelPlaces::of(timeline_.spec_of(0)).refuge.parent_path());
}

/// Two files may well have labels with the same id. This leads from a file's id to the timeline's, and back.
LabelId TimelineStore::other_id(LabelId id, std::size_t segment) const {
  return LabelId{static_cast<std::uint64_t>(id) ^ stable_hash(timeline_.segments()[segment].file.path)};
}

/// A label file is saved by renaming, which changes its folder.
std::vector<std::int64_t> TimelineStore::folder_times() const {
  std::vector<std::int64_t> times;
  for (const std::string& folder : folders_) {
    std::error_code missing;
    times.push_back(fs::last_write_time(folder + '/', missing).time_since_epoch().count());
  }
  return times;
}

bool TimelineStore::may_have_news() const { return access_ == Access::read_write && folder_times() != folder_times_; }

std::pair<FileStamp, FileStamp> TimelineStore::stamps_of(std::size_t segment) const {
  const LabelPlaces places = LabelPlaces::of(timeline_.spec_of(segment));
  return {FileStamp::of(places.home), FileStamp::of(places.refuge)};
}

std::set<std::size_t> TimelineStore::labelled_segments() const {
  std::unordered_set<std::string> label_files;
  for (const std::string& folder : folders_) {
    std::error_code error;
    for (fs::directory_iterator entry(folder + '/', error), end; !error && entry != end; entry.increment(error)) {
      if (entry->path().native().ends_with(LabelPlaces::suffix)) label_files.insert(entry->path().filename());
    }
  }

  std::set<std::size_t> found;
  for (std::size_t index = 0; index < timeline_.segments().size(); ++index) {
    const FileFacts& file = timeline_.segments()[index].file;
    const bool may_have_file =
        !label_files.empty() && (label_files.contains(std::string(file.name()) + LabelPlaces::suffix) ||
                                 label_files.contains(LabelPlaces::refuge_name(file.path)));
    if (file.has_markers || may_have_file) found.insert(index);
  }
  return found;
}

/// The edit is in the timeline's terms.
void TimelineStore::sync_file(std::size_t segment, const Edit& edit, Synced& result, const std::stop_token& stop) {
  const double offset_s = timeline_.start_s(segment);
  FileLabels& file = files_[segment];
  // What the user has is kept to the last bit, which shifting there and back would not do.
  std::unordered_map<LabelId, std::pair<SharedLabel, SharedLabel>> known;
  for (std::size_t index = 0; index < file.placed.size(); ++index)
    known[file.own->entries[index].id] = {file.own->entries[index].label, file.placed[index].label};

  Edit own_edit{.columns_before = file.own->columns, .columns_after = file.own->columns};
  for (const LabelChange& change : edit.labels) {
    const LabelId id = other_id(change.id, segment);
    const SharedLabel after = shifted(change.after, -offset_s);
    own_edit.labels.push_back(
        {.id = id, .before = std::exchange(known[id], {after, change.after}).first, .after = after});
    for (const auto& [column, cell] : after ? after->extra : decltype(Label::extra)()) {
      if (std::ranges::count(own_edit.columns_after.extra, column) == 0) own_edit.columns_after.extra.push_back(column);
    }
  }

  const auto stamps = stamps_of(segment);
  const auto input = timeline_.open(segment);
  if (!input && !edit.labels.empty()) throw FileError(timeline_.later_problem(segment));
  if (!input) return;
  const Synced synced =
      DocumentStore(input->spec, access_, input->info).sync(*file.own, replay(own_edit, *file.own).list, stop);
  result.conflicts += synced.conflicts;
  std::ranges::copy_if(synced.warnings, std::back_inserter(result.warnings),
                       [&](const auto& one) { return told_.insert(one).second; });

  for (const LabelEntry& entry : file.placed) {
    if (const auto home = segment_of_.find(entry.id); home != segment_of_.end() && home->second == segment)
      segment_of_.erase(home);
  }
  file = {.own = synced.labels, .stamps = stamps};
  for (const auto& [id, label] : synced.labels->entries) {
    const auto& [own, placed] = known[id];
    file.placed.push_back({other_id(id, segment), same_content(own, label) ? placed : shifted(label, offset_s)});
    segment_of_[file.placed.back().id] = segment;
  }
}

LabelKeeper::Synced TimelineStore::sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop,
                                        const Progress& progress) {
  Synced result{.home = home_};
  if (access_ == Access::read_only && std::exchange(has_synced_, true)) {
    result.labels = std::make_shared<const LabelList>(edited);
    return result;
  }

  std::map<std::size_t, Edit> edits;
  for (const LabelChange& change : Edit::between(saved, edited).labels) {
    const auto found = segment_of_.find(change.id);
    const auto from = found != segment_of_.end() ? std::optional(found->second) : std::nullopt;
    const auto to = change.after ? std::optional(segment_of(*change.after, timeline_)) : std::nullopt;
    if (from && from != to) edits[*from].labels.push_back({.id = change.id});
    if (to) edits[*to].labels.push_back(change);
  }
  // One that moves to another file is added there before it is removed here.
  const auto only_removes = [](const Edit& edit) {
    return std::ranges::none_of(edit.labels, [](const auto& one) { return one.after != nullptr; });
  };
  for (const bool removals : {false, true}) {
    for (const auto& [segment, edit] : edits) {
      if (only_removes(edit) == removals) sync_file(segment, edit, result, stop);
    }
  }

  if (const auto times = folder_times(); edits.empty() && times != folder_times_) {
    const std::set<std::size_t> segments = labelled_segments();
    double done = 0;
    for (const std::size_t segment : segments) {
      throw_if_stopped(stop);
      if (!files_.contains(segment) || files_.at(segment).stamps != stamps_of(segment))
        sync_file(segment, {}, result, stop);
      progress.report(++done / static_cast<double>(segments.size()));
    }
    folder_times_ = times;
  }

  LabelList all{.columns = edited.columns};
  for (const auto& [segment, file] : files_) {
    all.entries.insert(all.entries.end(), file.placed.begin(), file.placed.end());
    for (const std::string& column : file.own->columns.extra) {
      if (std::ranges::count(all.columns.extra, column) == 0) all.columns.extra.push_back(column);
    }
  }
  result.labels = std::make_shared<const LabelList>(std::move(all));
  return result;
}

std::unique_ptr<LabelKeeper> make_label_keeper(const Input& input, LabelKeeper::Access access) {
  if (timeline_of(input) != nullptr) return std::make_unique<TimelineStore>(input, access);
  return std::make_unique<DocumentStore>(input.spec, access, input.info);
}

}  // namespace hopscope
