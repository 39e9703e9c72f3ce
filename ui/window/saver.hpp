#pragma once

#include "engine/labels/exchange.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/panels/dialogs.hpp"

namespace hopscope {

/// All that leaves the window: figures, screenshots, sound and label tables, and the tables that come in. The work
/// runs in order on one background thread, and closing the window waits for it.
class Saver : public QObject {
  Q_OBJECT
 public:
  Saver(Workspace& workspace, LabelStore& labels, Canvas& canvas, Engine& engine, QWidget& window);

  /// The current view on the page last used.
  ExportPlan plan() const;
  void export_figure(const ExportPlan& plan, const std::filesystem::path& path);
  /// The selection, or all of the recording.
  void save_sound(const std::filesystem::path& path, bool band_limited);
  void import_labels(const std::filesystem::path& path);
  void export_labels(const std::filesystem::path& path, LabelFormat format);
  void copy_picture();
  void copy_command();

  // These ask for a name first.
  void ask_export_figure();
  void ask_save_screenshot();
  void ask_save_sound(bool band_limited);
  void ask_import_labels();
  void ask_export_labels();

  void cancel();
  bool is_busy() const { return pending_ > 0; }

 Q_SIGNALS:
  void progressed(double fraction);
  /// A finished live input is now this file.
  void live_saved(const std::filesystem::path& path);

 private:
  /// `work` returns what to do back on the GUI thread.
  void run(const std::function<std::function<void()>(const std::stop_token&, Warnings&)>& work);
  /// Refuses to write over an open recording.
  void write(const std::filesystem::path& path, const std::function<void(const std::stop_token&, Warnings&)>& work,
             const std::function<void()>& done = {});
  QString suggestion(const QString& suffix) const;

  Workspace& workspace_;
  LabelStore& labels_;
  Canvas& canvas_;
  Engine& engine_;
  QWidget& window_;
  Page page_;
  std::stop_source stop_;
  int pending_ = 0;
  QThreadPool thread_;
};

/// Writes a picture of a window as a PNG. Throws FileError.
void write_screenshot(const QImage& image, const std::filesystem::path& path);

}  // namespace hopscope
