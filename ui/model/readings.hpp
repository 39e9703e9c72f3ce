#pragma once

#include "engine/measure/measurement.hpp"
#include "engine/session/engine.hpp"
#include "ui/model/background_task.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// The frame under the pointer, and the peak that the pointer snaps to.
struct PointerReading {
  Spot spot;
  std::shared_ptr<const Probe> probe;
  std::optional<Peak> peak;
};

/// Numbers taken from the samples, off the GUI thread: at the pointer, and of the selection.
class Readings : public QObject {
  Q_OBJECT
 public:
  Readings(Workspace& workspace, Engine& engine);

  /// Nothing when the pointer leaves the pictures; the last reading then stays.
  void point_at(const std::optional<Spot>& spot);
  const std::optional<Spot>& pointer() const { return pointer_; }
  /// Before any pointing, that of the middle of the view.
  const std::optional<PointerReading>& at_pointer() const { return at_pointer_; }
  const std::optional<Measurement>& of_selection() const { return of_selection_; }
  /// Why the selection has no measurement, if that is so.
  const QString& selection_problem() const { return problem_; }

 Q_SIGNALS:
  void pointer_read();
  void selection_measured();

 private:
  void read(const Spot& spot);
  void follow_settings();
  void measure_selection();

  Workspace& workspace_;
  Engine& engine_;
  std::optional<Spot> pointer_;
  std::optional<Spot> last_read_;
  std::optional<PointerReading> at_pointer_;
  std::optional<Measurement> of_selection_;
  QString problem_;
  Analysis analysis_;
  std::weak_ptr<const Recording> recording_;
  BackgroundTask probing_;
  BackgroundTask measuring_;
};

}  // namespace hopscope
