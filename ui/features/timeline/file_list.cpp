#include "ui/features/timeline/file_list.hpp"

#include "engine/audio/folder.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> neighbours_of(const fs::path& own, const std::stop_token& stop) {
  std::vector<fs::path> paths{own};
  std::error_code unreadable;
  for (fs::directory_iterator entry(own.parent_path(), unreadable), end; !unreadable && entry != end;
       entry.increment(unreadable)) {
    throw_if_stopped(stop);
    std::error_code unknown;
    if (has_recording_name(path_text(entry->path())) && entry->path() != own && !entry->is_directory(unknown))
      paths.push_back(entry->path());
  }
  std::ranges::sort(paths, is_naturally_before, path_text);
  return paths;
}

}  // namespace

FileList::FileList(const Workspace& workspace, Activities& activities)
    : workspace_(workspace), task_(activities, tr("Listing files"), Priority::ordinary) {
  workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { follow_input(); });
}

void FileList::follow_input() {
  const Side& side = workspace_.state().side();
  const auto timeline = std::dynamic_pointer_cast<const Timeline>(side.recording());
  const std::string path = side.input && side.input->spec.is_file() ? path_text(side.input->spec.absolute_path()) : "";
  if (timeline == timeline_ && path == own_path_) return;

  Q_EMIT about_to_change();
  timeline_ = timeline;
  own_path_ = path;
  if (!neighbours_ || std::ranges::count(*neighbours_, path, &FileFacts::path) == 0) {
    task_.cancel();
    neighbours_.reset();
  }
  Q_EMIT changed();
}

void FileList::want(const std::function<void()>& then) {
  if (neighbours_ || own_path_.empty()) {
    if (then) then();
    return;
  }
  if (then) then_ = then;
  if (task_.is_busy()) return;

  // The names come first, since stepping needs no more.
  const auto work = [this, own = own_path_, raw = workspace_.state().side().input->spec.raw](const JobControl& job) {
    const std::vector<fs::path> paths = neighbours_of(own, job.stop);
    std::vector<FileFacts> names;
    names.reserve(paths.size());
    for (const fs::path& path : paths) names.push_back({.path = path_text(path)});
    job.post([this, names] { show_neighbours(names); });
    CacheFolder cache("");
    NoteReader notes;
    return survey(paths, {.raw = raw}, notes, cache, Compressed::skip, job.stop, job.progress);
  };
  task_.run(work, [this](std::vector<FileFacts> files) { show_neighbours(std::move(files)); });
}

void FileList::show_neighbours(std::vector<FileFacts> files) {
  Q_EMIT about_to_change();
  neighbours_ = std::move(files);
  Q_EMIT changed();
  if (then_) std::exchange(then_, {})();
}

int FileList::size() const {
  if (timeline_) return static_cast<int>(timeline_->segments().size() + timeline_->others().left_out.size());
  return neighbours_ ? static_cast<int>(neighbours_->size()) : 0;
}

const FileFacts& FileList::at(int index) const {
  if (!timeline_) return neighbours_.value().at(index);
  const auto& segments = timeline_->segments();
  return index < std::ssize(segments) ? segments[index].file : timeline_->others().left_out.at(index - segments.size());
}

QString FileList::problems(int index) const {
  const FileFacts& file = at(index);
  Warnings sentences = file.warnings;
  sentences.insert(sentences.end(), file.note_problems.begin(), file.note_problems.end());
  sentences.insert(sentences.begin(), {file.problem, timeline_ ? timeline_->later_problem(index) : ""});
  QStringList texts;
  for (const std::string& sentence : sentences) {
    // The list has its name already.
    if (!sentence.empty())
      texts << QString::fromStdString(sentence).replace(QString::fromStdString('\'' + file.path + '\''),
                                                        tr("this file"));
  }
  return texts.join(' ');
}

std::optional<int> FileList::current() const {
  if (timeline_) return timeline_->segment_near(workspace_.state().view.time_at(0.5));
  if (!neighbours_) return std::nullopt;
  return std::ranges::find(*neighbours_, own_path_, &FileFacts::path) - neighbours_->begin();
}

}  // namespace hopscope
