#pragma once

#include <QStackedWidget>

#include "ui/shell/banner.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/window/context.hpp"

namespace hopscope {

/// Puts the views of a Context together, and remembers their layout. features.cpp lists what it offers.
class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  explicit MainWindow(Context& context);

  Canvas& canvas() { return *canvas_; }
  Banner& banner() { return *banner_; }
  Saver& saver() { return saver_; }
  LiveInput& live() { return live_; }
  Panels& panels() { return *panels_; }
  Opener& opener() { return opener_; }

  /// Whether all that is on screen is final: nothing loading or saving, no preview, no panel out of date.
  bool is_settled() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void lay_out();
  /// The lesson's bar, those of features, the overview and the canvas.
  QWidget* make_picture_area();
  void fill_in();
  void fit_first_screen();
  void follow_side_a();
  void restore_layout();
  void store_layout();

  Context& context_;
  ShellModels& shell_models_;
  CanvasModels& canvas_models_;
  Saver saver_{shell_models_};
  LiveInput live_{shell_models_};
  LeaveGuard guard_{shell_models_, saver_, live_, *this};
  Opener opener_{shell_models_, guard_, live_, *this};
  Actions actions_{context_.workspace};
  Task sorting_drop_{context_.activities, {}, Priority::interactive};
  bool may_close_ = false;  ///< The guard has let it.

  // The widgets are the window's children, and use only the context while they are destroyed.
  Canvas* canvas_ = new Canvas(canvas_models_);
  QBoxLayout* bars_ = new QVBoxLayout;
  QBoxLayout* strip_ = new QHBoxLayout;
  ToolBar* tools_ = new ToolBar;
  StatusBar* status_ = new StatusBar(shell_models_);
  Banner* banner_ = new Banner(context_.messages);
  QStackedWidget* pages_ = new QStackedWidget;
  Panels* panels_ = new Panels(make_picture_area());
};

}  // namespace hopscope
