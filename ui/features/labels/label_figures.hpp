#pragma once

#include <unordered_map>

#include "engine/measure/measured_labels.hpp"
#include "engine/scan/engine.hpp"
#include "ui/model/label_store.hpp"

namespace hopscope {

/// Measures the active side's labels in the background, for as long as somebody wants that. After an edit only the
/// labels that have moved are measured again.
class LabelFigures : public QObject {
  Q_OBJECT
 public:
  LabelFigures(const Workspace& workspace, const LabelStore& labels, Activities& activities, Engine& engine);

  void set_wanted(bool is_wanted);
  /// Null while it has not been measured, or where it cannot be.
  const SoundFigures* of(const LabelEntry& entry) const;

 Q_SIGNALS:
  /// `is_done` once all labels have theirs.
  void changed(bool is_done);

 private:
  const MeasuredLabel* find(const LabelEntry& entry) const;
  void follow();

  const Workspace& workspace_;
  const LabelStore& labels_;
  Engine& engine_;
  bool is_wanted_ = false;
  Measuring how_;
  std::unordered_map<LabelId, MeasuredLabel> known_;
  Task task_;
};

}  // namespace hopscope
