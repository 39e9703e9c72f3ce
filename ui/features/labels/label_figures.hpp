#pragma once

#include <unordered_map>

#include "engine/measure/measured_labels.hpp"
#include "engine/scan/engine.hpp"
#include "engine/tracks/label_tracks.hpp"
#include "ui/model/label_store.hpp"

namespace hopscope {

/// Measures the active side's labels in the background, for as long as somebody wants that. After an edit only the
/// labels that have moved are measured again.
class LabelFigures : public QObject {
  Q_OBJECT
 public:
  LabelFigures(const Workspace& workspace, const LabelStore& labels, Activities& activities, Engine& engine);

  /// With the window's settings for the tracks that are among these columns.
  void set_wanted(bool is_wanted, const std::vector<std::string>& columns);
  const Measuring& measuring() const { return how_; }
  const LabelTracks& tracks() const { return tracks_; }
  /// Null while it has not been measured.
  const MeasuredLabel* find(const LabelEntry& entry) const;

 Q_SIGNALS:
  /// `is_done` once all labels have theirs.
  void changed(bool is_done);
  void failed(const std::exception_ptr& error);

 private:
  void follow();

  const Workspace& workspace_;
  const LabelStore& labels_;
  Engine& engine_;
  bool is_wanted_ = false;
  std::vector<std::string> columns_;
  Measuring how_;
  LabelTracks tracks_;
  std::unordered_map<LabelId, MeasuredLabel> known_;
  Task task_;
};

}  // namespace hopscope
