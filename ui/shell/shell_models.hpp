#pragma once

#include "engine/scan/engine.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/gpu_status.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/labelling.hpp"
#include "ui/model/loader.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/note_keeper.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// What the frame around the features uses: for opening, saving, leaving and the status bar.
struct ShellModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  Readings& readings;
  LabelStore& labels;
  Labelling& labelling;
  NoteKeeper& notes;
  Loader& loader;
  GpuStatus& gpu;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  const ViewState& state() const { return workspace.state(); }
};

}  // namespace hopscope
