#pragma once

#include "ui/features/sound/sound_feature.hpp"
#include "ui/sound/player.hpp"
#include "ui/widgets/tool_bar.hpp"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace hopscope {

/// Listening: the play controls, and the playhead that the view follows.
class Transport : public QObject {
  Q_OBJECT
 public:
  /// It adds its controls to the window, which owns it.
  explicit Transport(const SoundParts& parts);
  /// Plays the selection, or from the cursor, whether something is playing or not.
  void play_afresh() { play(models_.state().cursor.seconds); }
  /// To the next slower speed on the list for -1, or the next faster for 1.
  void change_speed(int direction);

 private:
  static QAction* add_switch(const SoundParts& parts, QMenu* menu, const QString& text, const QKeySequence& key);
  void add_clock(ToolBar& tools);
  void add_speed(ToolBar& tools);
  void add_volume(const SoundParts& parts);
  void add_heterodyne(const SoundParts& parts);
  void add_demodulation(ToolBar& tools);
  void set_speed(double speed);
  void show_playing();
  void show_time();

  std::optional<double> end_of_long_gap(double seconds) const;
  /// A selection plays from its own start, unless playing goes on from somewhere in it.
  void play(double from_s, bool goes_on = false);
  void replay();
  void follow(double seconds);
  void turn_pages_back();

  SoundModels& models_;
  QAction* play_ = nullptr;
  QAction* loop_ = nullptr;

  QAction* normalise_ = nullptr;
  QAction* heterodyne_ = nullptr;
  QLabel* clock_ = nullptr;
  QComboBox* speed_box_ = nullptr;
  QDoubleSpinBox* tuning_khz_ = nullptr;
  double speed_ = 1;
  std::weak_ptr<const Recording> playing_;
  double position_s_ = 0;
  bool was_changed_ = false;  ///< What plays is not the recording itself.
  bool following_ = true;
  std::optional<Box> first_page_;  ///< Set once playing has turned it.
  Player player_;
};

}  // namespace hopscope
