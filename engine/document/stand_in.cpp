#include "engine/document/stand_in.hpp"

#include <unordered_map>

namespace hopscope {
namespace {

std::unordered_map<LabelId, SharedLabel> labels_by_id(const LabelList& list) {
  std::unordered_map<LabelId, SharedLabel> labels;
  for (const LabelEntry& entry : list.entries) labels.emplace(entry.id, entry.label);
  return labels;
}

}  // namespace

LabelFile stand_in_for(const LabelList& original, const LabelSnapshot& edited) {
  LabelFile file{.list = edited, .originals = std::vector<LabelEntry>(), .original_columns = original.columns};
  for (const LabelChange& change : Edit::between(original, *edited).labels)
    file.originals->push_back({.id = change.id, .label = change.before});
  return file;
}

Edit edits_in(const LabelFile& stand_in, const LabelList& labels) {
  Edit edit{.columns_before = stand_in.original_columns, .columns_after = stand_in.list->columns};
  if (stand_in.originals) {
    auto edited = labels_by_id(*stand_in.list);
    for (const auto& [id, original] : *stand_in.originals)
      edit.labels.push_back({.id = id, .before = original, .after = edited[id]});
  } else {
    edit = Edit::importing(labels, *stand_in.list);
  }
  edit.reviews = stand_in.list->reviews;
  return edit;
}

LabelList before_edit(const Edit& edit, const LabelList& labels) {
  auto present = labels_by_id(labels);
  Edit way_back = edit.inverse();
  for (LabelChange& change : way_back.labels) change.before = present[change.id];
  return replay(way_back, labels).list;
}

LabelList before_edits_in(const LabelFile& stand_in, const LabelList& labels) {
  return before_edit(edits_in(stand_in, {}), labels);
}

}  // namespace hopscope
