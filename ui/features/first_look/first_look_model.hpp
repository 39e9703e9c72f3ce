#pragma once

#include "engine/sharpness/first_look.hpp"
#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Makes a side's open choices, once its first exact pictures are there.
class FirstLookModel : public QObject {
  Q_OBJECT

 public:
  FirstLookModel(Workspace& workspace, const PictureModel& pictures, Activities& activities);

  /// While this is off, a recording opens with all its frequencies and channels.
  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  /// What was chosen for the recording on show, as far as it still holds.
  FirstLook in_force() const;
  /// Shows all frequencies and channels in place of that.
  void undo();

 private:
  void follow();
  void apply(const FirstLook& look);

  Workspace& workspace_;
  const PictureModel& pictures_;
  bool is_enabled_ = true;
  FirstLook chosen_;
  std::weak_ptr<const Recording> chosen_for_;
  std::uint64_t judged_serial_ = 0;
  Task task_;
};

}  // namespace hopscope
