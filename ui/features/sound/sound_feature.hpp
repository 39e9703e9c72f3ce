#pragma once

#include "ui/model/activities.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/marks.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Listening, saving sound, and live input.
namespace hopscope {

struct SoundModels {
  Workspace& workspace;
  Navigator& navigator;
  MarkModel& marks;
  LabelStore& labels;
  Activities& activities;
  Messages& messages;

  const ViewState& state() const { return workspace.state(); }
};
using SoundParts = FeatureParts<SoundModels>;

void add_sound_feature(const SoundParts& parts);

/// The choice of what playing does to the sound, and the saving of that.
void add_hearing(const SoundParts& parts);

}  // namespace hopscope
