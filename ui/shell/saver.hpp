#pragma once

#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/listen/audition.hpp"
#include "ui/figure/figure_command.hpp"
#include "ui/shell/shell_models.hpp"

namespace hopscope {

/// All that leaves the window: figures, screenshots, sound and label tables; and the tables that come in. The work runs
/// in order, in the background, and reports its own errors. No file that is on show is ever written over.
class Saver : public QObject {
  Q_OBJECT
 public:
  /// Runs on the GUI thread, once the file has been written.
  using Done = std::function<void()>;
  using Writing = std::function<void(const JobControl& job, Warnings& warnings)>;
  enum class Frequencies { all, selected };

  explicit Saver(ShellModels& models);

  /// Any file. `writing` runs in the background, so it must own what it uses.
  void write(const std::filesystem::path& path, const Writing& writing, const Done& done = {});

  /// What is on the screen: one panel, or one for each side that shows. It needs an input, as do the two that copy.
  std::vector<PanelCommand> panels_on_show() const;
  void export_figure(const FigureCommand& command, const std::filesystem::path& path);
  /// The one that was last used.
  const Page& page() const { return page_; }
  void copy_picture();
  void copy_command();
  void save_screenshot(const QImage& image, const std::filesystem::path& path);

  /// The selection, or all of the active side. A finished capture that is saved whole gives way to its file.
  void save_sound(const std::filesystem::path& path, Frequencies frequencies);
  void write_excerpt(Excerpt excerpt, const std::filesystem::path& path, const Done& done);
  /// Of the active input's own samples, with their start time and calibration.
  void write_clip(const Excerpt& excerpt, std::optional<Demodulation> demodulation, const std::filesystem::path& path);
  /// Into a folder for each name.
  void save_label_clips(const LabelSnapshot& labels, const std::filesystem::path& folder, double pad_s);
  void save_whole(const std::shared_ptr<const Recording>& recording, const std::filesystem::path& path,
                  const Done& done);
  bool has_saved_whole(const std::shared_ptr<const Recording>& recording) const;

  /// Into the active side's labels. The reading need only say how the columns are to be taken.
  void import_labels(const std::filesystem::path& path, const LabelReading& reading = {});

  void export_labels(const LabelSnapshot& labels, const std::filesystem::path& path, LabelFormat format,
                     const Done& done = {});

  /// Beside the recording, without an extension.
  QString suggested_name(const QString& suffix) const;
  bool is_busy() const { return task_.is_busy(); }

 Q_SIGNALS:
  /// One piece of work is over, and the user has been told how it went.
  void ended(bool succeeded);
  /// An import can go on once the user has named the columns.
  void needs_columns(const std::filesystem::path& path, const hopscope::UnknownColumns& table);
  /// Likewise, once the user has said that the table's file is this recording.
  void needs_consent(const std::filesystem::path& path, const hopscope::LabelReading& with_its_name);

 private:
  void export_annotations(const LabelSnapshot& labels, const std::filesystem::path& path, const Done& done);
  /// Returns what to do back on the GUI thread.
  using Work = std::function<Done(const JobControl& job, Warnings& warnings)>;

  void run(const QString& title, const Work& work);

  ShellModels& models_;
  Page page_;
  std::vector<std::weak_ptr<const Recording>> saved_whole_;
  Task task_;
};

/// Writes a picture of a window as a PNG. Throws FileError.
void write_screenshot(const QImage& image, const std::filesystem::path& path);

}  // namespace hopscope
