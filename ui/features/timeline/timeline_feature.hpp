#pragma once

#include "engine/scan/engine.hpp"
#include "ui/features/timeline/file_list.hpp"
#include "ui/features/timeline/summariser.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/loader.hpp"
#include "ui/model/marks.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Many files as one recording: their list, their days, and their summaries.
namespace hopscope {

struct TimelineModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  MarkModel& marks;
  LabelStore& labels;
  Loader& loader;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  FileList files{workspace, activities};
  Summariser summariser{workspace, pictures, activities, messages, engine};

  const ViewState& state() const { return workspace.state(); }
};
using TimelineParts = FeatureParts<TimelineModels>;

void add_timeline_feature(const TimelineParts& parts);

}  // namespace hopscope
