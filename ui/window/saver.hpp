#pragma once

#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/listen/audition.hpp"
#include "ui/figure/daily_plot.hpp"
#include "ui/model/spectra.hpp"
#include "ui/panels/dialogs.hpp"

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

  explicit Saver(Context& context);

  /// Any file. `writing` runs in the background, so it must own what it uses.
  void write(const std::filesystem::path& path, const Writing& writing, const Done& done = {});

  /// The current view on the page last used. It needs an input, as do the two that copy.
  ExportPlan plan() const;
  void export_figure(const ExportPlan& plan, const std::filesystem::path& path);
  /// A table if the name ends in .csv, and otherwise a figure on the page last used.
  void export_spectrum(const SpectrumPlot& plot, const Spectra& spectra, const std::filesystem::path& path);
  /// On the page last used, with all that is not summarised yet.
  void export_days(const DailyRequest& request, const DailyPlot& plot, const std::filesystem::path& path);
  void copy_picture();
  void copy_command();
  void save_screenshot(const QImage& image, const std::filesystem::path& path);

  /// The selection, or all of the active side. A finished capture that is saved whole gives way to its file.
  void save_sound(const std::filesystem::path& path, Frequencies frequencies);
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
  /// Returns what to do back on the GUI thread.
  using Work = std::function<Done(const JobControl& job, Warnings& warnings)>;

  void run(const QString& title, const Work& work);
  void write_excerpt(Excerpt excerpt, const std::filesystem::path& path, const Done& done);

  Context& context_;
  Page page_;
  std::vector<std::weak_ptr<const Recording>> saved_whole_;
  Task task_;
};

/// Writes a picture of a window as a PNG. Throws FileError.
void write_screenshot(const QImage& image, const std::filesystem::path& path);

}  // namespace hopscope
