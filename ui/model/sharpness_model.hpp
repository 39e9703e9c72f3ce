#pragma once

#include <QTimer>

#include "engine/sharpness/sharpness.hpp"
#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Keeps the sharpness curve of the selection, or else of the view, and gives its best size to the sides that await
/// it. It starts only once there is a picture, so that it never holds the first one up.
class SharpnessModel : public QObject {
  Q_OBJECT
 public:
  SharpnessModel(Workspace& workspace, const PictureModel& pictures, Activities& activities, Messages& messages,
                 Engine& engine);

  /// It may lag behind a move, but is never of another recording.
  const std::optional<SharpnessCurve>& curve() const { return curve_; }
  bool is_current() const { return curve_ && measured_ == subject(); }
  /// Gives the active side the best size: at once, or as soon as that is known.
  void adopt_best();

 Q_SIGNALS:
  void changed();

 private:
  struct Subject {
    Signal signal;
    Window window;
    Box box;
    bool operator==(const Subject&) const = default;
  };

  /// Nothing while no recording is open.
  std::optional<Subject> subject() const;
  bool is_awaited() const;
  void follow();
  void measure();

  Workspace& workspace_;
  const PictureModel& pictures_;
  Messages& messages_;
  Engine& engine_;
  std::optional<SharpnessCurve> curve_;
  std::optional<Subject> measured_;   ///< What the curve is of.
  std::optional<Subject> requested_;  ///< What the latest work is for.
  bool was_current_ = false;
  QTimer pause_;
  Task task_;
};

}  // namespace hopscope
