#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <QStackedWidget>

#include "engine/settings/preferences.hpp"
#include "ui/canvas/context_strip.hpp"
#include "ui/canvas/gestures.hpp"
#include "ui/model/loader.hpp"
#include "ui/panels/labels_panel.hpp"
#include "ui/window/banner.hpp"
#include "ui/window/live_input.hpp"
#include "ui/window/saver.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/transport.hpp"

namespace hopscope {

/// Owns the model and puts the views around it. menus.cpp has its actions.
class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  /// With an empty path, nothing is remembered from one run to the next.
  MainWindow(Engine& engine, std::filesystem::path preferences_path);
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  Loader& loader() { return loader_; }
  LabelStore& labels() { return labels_; }
  Readings& readings() { return readings_; }
  Canvas& canvas() { return *canvas_; }
  Banner& banner() { return *banner_; }
  Saver& saver() { return *saver_; }
  LiveInput& live() { return *live_; }

  /// Options from the command line, for the first input if it is opened later.
  void use_for_next_input(const SettingsChoice& choice) { next_choice_ = choice; }
  void open(const InputSpec& spec);
  void set_theme(Theme theme);
  /// Does nothing after the first time.
  void start_gpu();
  /// Whether all that is on screen is final: nothing loading, no preview, no panel out of date.
  bool is_settled() const;

 Q_SIGNALS:
  void gpu_state_changed();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  friend class Menus;

  void lay_out();
  QWidget* make_welcome();
  void add_docks();
  void connect_parts();
  void ask_open();
  void ask_raw_format(const std::filesystem::path& path);
  void show_generator();
  void rename_label();
  void restore();
  /// Changes the stored preferences, taking in what other windows have saved meanwhile.
  void remember(const std::function<void(Preferences&)>& change);

  Engine& engine_;
  std::filesystem::path preferences_path_;
  Preferences preferences_;
  std::optional<SettingsChoice> next_choice_;
  Theme theme_ = Theme::dark;
  bool gpu_started_ = false;

  Workspace workspace_;
  Loader loader_{workspace_};
  LabelStore labels_{workspace_};
  Readings readings_{workspace_, engine_};

  Canvas* canvas_;
  ContextStrip* strip_;
  Banner* banner_;
  StatusBar* status_;
  Transport* transport_;
  LabelsPanel* labels_panel_;
  QStackedWidget* pages_ = nullptr;
  std::vector<QDockWidget*> docks_;
  QDockWidget* labels_dock_ = nullptr;
  std::unique_ptr<Gestures> gestures_;
  std::unique_ptr<Saver> saver_;
  std::unique_ptr<LiveInput> live_;
  QThreadPool disk_;
};

}  // namespace hopscope
