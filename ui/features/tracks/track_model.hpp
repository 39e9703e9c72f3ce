#pragma once

#include "engine/tracks/tracker.hpp"
#include "ui/features/tracks/figure/track_plots.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/readings.hpp"

namespace hopscope {

inline void show_track(ViewState& state, TrackKind kind, bool is_shown) {
  state.appearance.tracks.shown.set(static_cast<std::size_t>(kind), is_shown);
}

/// Keeps the shown tracks up to date: their plots, and their values at the pointer and in the selection.
class TrackModel : public QObject {
  Q_OBJECT
 public:
  struct Reading {
    QString name;  ///< "Pitch", "F1".
    QString unit;
    TrackStats stats;
  };

  TrackModel(const Workspace& workspace, const PictureModel& pictures, const Readings& readings, Activities& activities,
             Messages& messages);

  /// The latest ones, perhaps for an earlier view or settings.
  const std::vector<TrackPlot>& plots() const { return plots_; }
  const std::vector<Reading>& at_pointer() const { return at_pointer_; }
  const std::vector<Reading>& of_selection() const { return of_selection_; }

 Q_SIGNALS:
  void plots_changed();
  void read();

 private:
  void follow_layout();
  void receive(const TrackPlot& plot);
  /// Of the active side.
  void start_reading(Task& task, const std::optional<Box>& box, Channel channel, std::vector<Reading>& readings);
  void read_pointer();
  void read_selection();

  const Workspace& workspace_;
  const PictureModel& pictures_;
  const Readings& readings_;
  Messages& messages_;
  std::vector<TrackWish> wishes_;
  std::vector<std::shared_ptr<Tracker>> trackers_;  ///< One for each wish.
  std::vector<TrackPlot> plots_;
  std::vector<Reading> at_pointer_;
  std::vector<Reading> of_selection_;
  QString problem_;
  Task plotting_;
  Task pointing_;
  Task summing_;
};

}  // namespace hopscope
