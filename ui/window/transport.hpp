#pragma once

#include <QToolBar>

#include "ui/model/context.hpp"
#include "ui/sound/player.hpp"

class QComboBox;
class QDoubleSpinBox;

namespace hopscope {

/// Listening: the play controls, and the playhead that the view follows.
class Transport : public QToolBar {
  Q_OBJECT
 public:
  explicit Transport(Context& context);

  QAction* play_action() const { return play_; }
  QAction* loop_action() const { return loop_; }
  QAction* heterodyne_action() const { return heterodyne_; }
  /// By a factor of two for each step.
  void change_speed(int steps);

 private:
  void play(double from_s);
  void replay();
  void follow(double seconds);

  Context& context_;
  QAction* play_;
  QAction* loop_;
  QAction* heterodyne_;
  QAction* tuning_slot_;
  QComboBox* speed_;
  QDoubleSpinBox* tuning_khz_;
  std::weak_ptr<const Recording> playing_;
  double position_s_ = 0;
  bool following_ = true;
  Player player_;
};

/// The selection, or else from a time to the end: in the channel on view, or in all where they are stacked.
Excerpt excerpt_of(const ViewState& state, double from_s);

}  // namespace hopscope
