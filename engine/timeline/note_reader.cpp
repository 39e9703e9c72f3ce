#include "engine/timeline/note_reader.hpp"

#include "engine/audio/folder.hpp"
#include "engine/platform/paths.hpp"
#include "engine/timeline/grouping.hpp"
#include "engine/timeline/survey.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

Notes nearer_over_further(Notes nearer, const Notes& further) {
  nearer.overrides = nearer.overrides.over(further.overrides);
  if (!nearer.calibration) nearer.calibration = further.calibration;
  nearer.problems.insert(nearer.problems.end(), further.problems.begin(), further.problems.end());
  return nearer;
}

bool sets_clock(const Overrides& overrides) { return overrides.start || overrides.clock_offset_s; }

}  // namespace

NoteReader::NoteReader(fs::path cache) : cache_(std::move(cache)) {
  for (const WaitingNotes& notes : WaitingNotes::all()) names_with_waiting_notes_.insert(notes.owner.name);
}

const NoteReader::Inherited& NoteReader::inherited_in(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = folders_.find(path_text(folder)); known != folders_.end()) return known->second;

  const Inherited above = folder.has_relative_path() ? inherited_in(folder.parent_path()) : Inherited();
  const Notes own = Notes::of(folder);
  Inherited result{.notes = nearer_over_further(own, above.notes),
                   .folder_start = sets_clock(own.overrides) ? nullptr : above.folder_start};
  if (own.overrides.start) {
    result.folder_start = std::make_shared<FolderStart>();
    result.folder_start->folder = folder;
    result.folder_start->start = *own.overrides.start;
  }
  result.notes.overrides.start.reset();  // It is the first file's, and not each file's.
  return folders_[path_text(folder)] = std::move(result);
}

std::optional<StartTime> NoteReader::start_under(FolderStart& note, const InputSpec& file,
                                                 const std::stop_token& stop) const {
  const std::scoped_lock lock(note.mutex);
  if (!note.of_files) {
    NoteReader as_stated(cache_);
    as_stated.heeds_folder_starts_ = false;
    CacheFolder cache(cache_);
    Warnings told_by_opening;
    std::vector<FileFacts> unusable;
    std::vector<FileFacts> files = survey(recordings_in(note.folder, told_by_opening, stop), {.raw = file.raw},
                                          as_stated, cache, Compressed::decode, stop);

    std::map<std::string, StartTime> starts;
    for (FileGroup& group : group_files(std::move(files), unusable)) {
      move_to_start(group.files, note.start);
      for (const FileFacts& one : group.files) starts.emplace(one.path, one.start.value());
    }
    note.of_files = std::move(starts);
  }
  const auto found = note.of_files->find(path_text(file.absolute_path()));
  return found != note.of_files->end() ? std::optional(found->second) : std::nullopt;
}

Warnings NoteReader::add_to(InputSpec& file, const std::stop_token& stop, OwnNotes own) {
  if (!file.is_file()) return {};
  const Inherited& inherited = inherited_in(file.absolute_path().parent_path());
  const bool may_have_notes =
      own == OwnNotes::possible || names_with_waiting_notes_.contains(file.path.filename().string());
  const Notes own_notes = may_have_notes ? Notes::of(file.path) : Notes();
  Notes notes = nearer_over_further(own_notes, inherited.notes);

  if (inherited.folder_start && !sets_clock(own_notes.overrides) && !file.overrides.start) {
    if (heeds_folder_starts_) notes.overrides.start = start_under(*inherited.folder_start, file, stop);
    if (!heeds_folder_starts_) notes.overrides.clock_offset_s.reset();
  }
  file.noted = notes.overrides;
  if (file.takes_noted_calibration) file.calibration = notes.calibration.value_or(nullptr);
  return notes.problems;
}

}  // namespace hopscope
