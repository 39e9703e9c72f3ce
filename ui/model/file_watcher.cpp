#include "ui/model/file_watcher.hpp"

#include "engine/platform/encoding.hpp"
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
  const auto& active = workspace_.state().side().input;
  const auto timeline = active && active->spec.timeline ? active : nullptr;
  if (watched_.empty() && !timeline) return;

  struct News {
    std::vector<Watched> files;
    bool are_missing_files_back = false;
  };
  const auto work = [files = watched_, timeline](const JobControl&) {
    News news{files, timeline && timeline_of(*timeline)->are_missing_files_back()};
    for (Watched& file : news.files) file.stamp = FileStamp::of(file.path);
    return news;
  };
  task_.run(work, [this, timeline](const News& news) {
    for (const Watched& file : news.files) compare(file);
    const Side& side = workspace_.state().side();
    if (news.are_missing_files_back && side.recording() == timeline->recording && !loader_.is_busy())
      loader_.open_alike(side.input->spec);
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
