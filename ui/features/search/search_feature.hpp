#pragma once

#include "engine/scan/engine.hpp"
#include "ui/features/search/search_model.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/label_store.hpp"
#include "ui/model/labelling.hpp"
#include "ui/model/marks.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/navigator.hpp"
#include "ui/model/picture_model.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/model/workspace.hpp"
#include "ui/shell/window_parts.hpp"
#include "ui/widgets/dialogs.hpp"

/// Finding sounds, and reviewing what was found.
namespace hopscope {

struct SearchModels {
  Workspace& workspace;
  PictureModel& pictures;
  Navigator& navigator;
  MarkModel& marks;
  LabelStore& labels;
  Labelling& labelling;
  Activities& activities;
  Messages& messages;
  Engine& engine;

  SearchModel search{workspace, labels, labelling, activities, messages, engine};

  const ViewState& state() const { return workspace.state(); }
};
using SearchParts = FeatureParts<SearchModels>;

void add_search_feature(const SearchParts& parts);

/// It previews on the picture, and so should not be modal. The active side needs an input.
QDialog* make_detect_dialog(SearchModels& models, QWidget* parent, const std::function<void(const Detector&)>& chosen);

}  // namespace hopscope
