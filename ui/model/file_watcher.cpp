#include "ui/model/file_watcher.hpp"

#include "engine/timeline/timeline.hpp"

namespace hopscope {

FileWatcher::FileWatcher(const Workspace& workspace, Loader& loader, Activities& activities, Messages& messages)
    : workspace_(workspace), loader_(loader), messages_(messages), task_(activities, {}, Priority::background) {
  constexpr int look_every_ms = 1000;
  timer_.setInterval(look_every_ms);
  connect(&timer_, &QTimer::timeout, this, &FileWatcher::look);
  connect(&loader, &Loader::opened, this, [this](const Input& input, const FileStamp& stamp) {
    if (stamp.exists) watched_.push_back({.recording = input.recording, .path = input.spec.path, .stamp = stamp});
    timer_.start();
  });
}

void FileWatcher::look() {
  std::erase_if(watched_, [](const Watched& file) { return file.recording.expired(); });
  if (task_.is_busy()) return;
  if (const auto& input = workspace_.state().side().input; input && input->spec.timeline) return look_at_timeline();
  if (watched_.empty()) return;

  const auto work = [files = watched_](const JobControl&) {
    std::vector<Watched> seen = files;
    for (Watched& file : seen) file.stamp = FileStamp::of(file.path);
    return seen;
  };
  task_.run(work, [this](const std::vector<Watched>& seen) {
    for (const Watched& file : seen) compare(file);
  });
}

void FileWatcher::look_at_timeline() {
  const auto input = workspace_.state().side().input;
  const auto work = [input](const JobControl&) { return timeline_of(*input)->are_missing_files_back(); };
  task_.run(work, [this, recording = input->recording](bool are_back) {
    const Side& side = workspace_.state().side();
    if (are_back && side.recording() == recording && !loader_.is_busy()) loader_.open_alike(side.input->spec);
  });
}

void FileWatcher::compare(const Watched& seen) {
  const auto recording = seen.recording.lock();
  const auto known =
      std::ranges::find_if(watched_, [&](const Watched& file) { return file.recording.lock() == recording; });
  if (!workspace_.state().shows(recording) || known == watched_.end() || known->stamp == seen.stamp) return;
  const FileStamp before = known->stamp;
  watched_.erase(known);

  const QString name = QString::fromStdString(to_utf8(seen.path.filename().string()));
  if (!seen.stamp.exists) {
    return messages_.warn(tr("'%1' was removed or moved. What was opened is still shown.").arg(name));
  }
  QString what = tr("changed");
  if (seen.stamp.size_bytes < before.size_bytes) what = tr("cut short");
  if (seen.stamp.inode != before.inode) what = tr("replaced");
  messages_.warn(tr("'%1' was %2 by another program. Press F5 to open it again.").arg(name, what));
}

}  // namespace hopscope
