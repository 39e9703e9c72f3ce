#pragma once

#include <QElapsedTimer>

#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Moves the view, and remembers where it has been.
class Navigator : public QObject {
  Q_OBJECT
 public:
  /// Small steps in quick succession make one entry in the history; a jump makes its own.
  enum class Move { step, jump, unrecorded };

  Navigator(Workspace& workspace, const PictureModel& pictures);

  /// Does nothing for a view so narrow that it has nothing more to show.
  void set_view(const Viewport& view, Move move = Move::step);
  /// A change of the state that may also move the view, which then counts as a jump.
  void jump(const std::function<void(ViewState&)>& edit);
  void fit();
  void go_back();
  /// Brings a stretch of time into view, zooming out only if it must.
  void reveal(const Box& box);

  /// The point at fraction `at` of the axis stays in place. A factor below 1 zooms in.
  void zoom(Qt::Orientation axis, double at, double factor);
  /// Moves by whole device pixels, so that cached columns stay valid.
  void pan_pixels(double right, double up);
  /// Scrolls by whole pixels, past the limits if need be, to put a time at this fraction of the width.
  void scroll_to(double seconds, double fraction);

 Q_SIGNALS:
  /// The user has moved the view in time.
  void navigated();

 private:
  void record(const Box& view);

  Workspace& workspace_;
  const PictureModel& pictures_;
  std::deque<Box> history_;
  QElapsedTimer since_step_;
};

}  // namespace hopscope
