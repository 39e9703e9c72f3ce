#pragma once

#include "ui/model/marks.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/trace_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"

/// Zooming, panning, and what is shown around the picture.
namespace hopscope {

struct ViewModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  MarkModel& marks;
  TraceModel& traces;
  Messages& messages;

  const ViewState& state() const { return workspace.state(); }
};
using ViewParts = FeatureParts<ViewModels>;

void add_view_feature(const ViewParts& parts);

/// Its switch goes into `menu`, and what it shows at the pointer into `pointer_menu`.
void add_waveform_actions(QMenu* menu, QMenu* pointer_menu, const ViewParts& parts);

}  // namespace hopscope
