#pragma once

#include "engine/measure/sound_figures.hpp"
#include "engine/picture/picture.hpp"
#include "engine/scan/engine.hpp"
#include "ui/figure/ink.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// A place on a picture, with what is shown there.
struct Spot {
  Signal signal;
  Analysis analysis;
  double seconds = 0;
  double hz = 0;
  double reach_low_hz = 0;  ///< A peak between these two is near enough to snap to.
  double reach_high_hz = 0;
  int pane = 0;  ///< In Scene::panes.
  std::optional<Subtrahend> minus = std::nullopt;
  SharedCalibration calibration = nullptr;

  LevelScale scale() const { return {analysis.unit, calibration, signal.unit()}; }
  bool operator==(const Spot&) const = default;
};

/// The frame under the pointer, and the peak that the pointer snaps to.
struct PointerReading {
  Spot spot;
  std::shared_ptr<const Probe> probe;
  std::optional<Peak> peak;
  std::optional<double> level_db;  ///< Or the difference. Nothing outside the recording, or in a gap.
};

/// Numbers taken from the samples, off the GUI thread: at the pointer, and of the selection. They may lag behind a
/// move, but are never of a recording that is no longer shown.
class Readings : public QObject {
  Q_OBJECT
 public:
  Readings(Workspace& workspace, Activities& activities, Engine& engine);

  /// Nothing when the pointer leaves the pictures; the last reading then stays.
  void point_at(const std::optional<Spot>& spot);
  const std::optional<Spot>& pointer() const { return pointer_; }
  /// Before any pointing, that of the middle of the view.
  const std::optional<PointerReading>& at_pointer() const { return at_pointer_; }
  const std::optional<SoundFigures>& of_selection() const { return of_selection_; }
  /// While this holds, that may be of an earlier box.
  bool is_measuring() const { return is_measuring_; }
  /// Why the selection has no measurement, if that is so.
  const QString& selection_problem() const { return problem_; }

 Q_SIGNALS:
  void pointer_moved();
  void pointer_read();
  void selection_measured();

 private:
  void read(const Spot& spot);
  void follow_settings();
  /// While the pointer is elsewhere, the reading is of the newest frame.
  void follow_live_input();
  void measure_selection();
  void publish(std::optional<SoundFigures> measurement, const QString& problem);

  Workspace& workspace_;
  Engine& engine_;
  std::optional<Spot> pointer_;
  std::optional<Spot> last_read_;
  std::optional<PointerReading> at_pointer_;
  std::optional<SoundFigures> of_selection_;
  QString problem_;
  bool is_measuring_ = false;
  // What the readings are of: the active side, as it last was.
  std::weak_ptr<const Recording> recording_;
  Analysis analysis_;
  CalibrationMap calibrations_;
  Task probing_;
  Task measuring_;
};

/// "1000.37 Hz   −6.02 dBFS", in the digits that mean something. "B5 +22¢" follows where the axis names notes.
QString peak_text(const Peak& peak, const LevelScale& scale, const Appearance& appearance);
/// The frequency and the note alone.
QString pitch_text(const Peak& peak, const Appearance& appearance);
bool is_in_gap(const Recording& recording, double seconds);

}  // namespace hopscope
