#pragma once

#include <QTimer>

#include "ui/model/loader.hpp"

namespace hopscope {

/// Says so, once, if another program cuts, replaces or removes a file that is on show. It opens a timeline again once
/// the files that it missed are back.
class FileWatcher : public QObject {
  Q_OBJECT
 public:
  FileWatcher(const Workspace& workspace, Loader& loader, Activities& activities, Messages& messages);

 private:
  struct Watched {
    std::weak_ptr<const Recording> recording;
    std::filesystem::path path;
    FileStamp stamp;
  };

  void look();

  void compare(const Watched& seen);

  const Workspace& workspace_;
  Loader& loader_;
  Messages& messages_;
  std::vector<Watched> watched_;
  QTimer timer_;
  Task task_;
};

}  // namespace hopscope
