#pragma once

#include "engine/scan/engine.hpp"
#include "ui/features/tracks/track_model.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/panel.hpp"

/// Pitch, formants, intensity and the peak frequency.
namespace hopscope {

struct TrackModels {
  Workspace& workspace;
  PictureModel& pictures;
  Readings& readings;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  TrackModel tracks{workspace, pictures, readings, activities, messages};

  const ViewState& state() const { return workspace.state(); }
};
using TrackParts = FeatureParts<TrackModels>;

void add_track_feature(const TrackParts& parts);

Panel* make_tracks_panel(TrackModels& models);

}  // namespace hopscope
