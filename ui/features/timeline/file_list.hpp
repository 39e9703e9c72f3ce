#pragma once

#include "engine/timeline/timeline.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// The files around the one in view: those of a timeline, or those in the folder of a single file.
class FileList : public QObject {
  Q_OBJECT
 public:
  FileList(const Workspace& workspace, Activities& activities);

  /// A single file's folder is read only once somebody wants it. Calls `then`, if given, when its names are known.
  void want(const std::function<void()>& then = {});

  /// Null for a single file.
  const Timeline* timeline() const { return timeline_.get(); }
  /// A timeline's files that are left out come last.
  int size() const;
  const FileFacts& at(int index) const;
  /// Sentences about what is wrong with it.
  QString problems(int index) const;
  /// The file that is open, or the one in the middle of the view.
  std::optional<int> current() const;

 Q_SIGNALS:
  void about_to_change();
  void changed();

 private:
  void follow_input();
  void show_neighbours(std::vector<FileFacts> files);

  const Workspace& workspace_;
  std::shared_ptr<const Timeline> timeline_;
  std::string own_path_;
  std::optional<std::vector<FileFacts>> neighbours_;
  std::function<void()> then_;
  Task task_;
};

}  // namespace hopscope
