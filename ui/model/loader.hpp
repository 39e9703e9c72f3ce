#pragma once

#include <QTimer>

#include "ui/model/background_task.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// Opens inputs off the GUI thread and hands them to the workspace as they arrive. It also watches the open file,
/// and says so if another program cuts, replaces or removes it.
class Loader : public QObject {
  Q_OBJECT
 public:
  explicit Loader(Workspace& workspace);

  /// Without a choice, the current settings stay.
  void open(const InputSpec& spec, const std::optional<SettingsChoice>& choice = std::nullopt);
  /// Keeps what has been shown so far.
  void cancel();
  bool is_busy() const { return task_.is_busy(); }

 Q_SIGNALS:
  void started();
  /// Negative where the fraction is not known.
  void progressed(double fraction);
  void opened(const hopscope::InputSpec& spec, double open_ms);
  /// With the exit status that a command would give.
  void failed(const QString& sentence, int status);
  void stopped();

 private:
  struct FileStamp {
    bool exists = false;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified_ns = 0;
    static FileStamp of(const std::filesystem::path& path);
    bool operator==(const FileStamp&) const = default;
  };

  bool deliver(const Input& input, double expected_s);
  void check_file();

  Workspace& workspace_;
  std::optional<SettingsChoice> choice_;
  std::optional<Input> shown_;  ///< Of the input being opened.
  double expected_s_ = 0;
  std::filesystem::path watched_;
  FileStamp stamp_;
  QTimer watch_timer_;
  BackgroundTask watch_task_;
  BackgroundTask task_;
};

}  // namespace hopscope
