#include "engine/document/edit.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace hopscope {

Edit Edit::adding(LabelId id, Label label) {
  return {.labels = {{.id = id, .after = std::make_shared<const Label>(std::move(label))}}};
}

Edit Edit::replacing(const LabelList& list, LabelId id, Label label) {
  const SharedLabel before = list.find(id);
  if (!before || *before == label) return {};
  return {.labels = {{.id = id, .before = before, .after = std::make_shared<const Label>(std::move(label))}}};
}

Edit Edit::removing(const LabelList& list, LabelId id) {
  const SharedLabel before = list.find(id);
  if (!before) return {};
  return {.labels = {{.id = id, .before = before}}};
}

Edit Edit::importing(const LabelList& list, const LabelList& more) {
  // Equal labels get equal ids from their content, whatever ids they really have.
  std::unordered_map<LabelId, const Label*> known;
  known.reserve(list.entries.size());
  for (const LabelEntry& entry : list.entries) known.emplace(id_from_content(*entry.label), entry.label.get());

  Edit edit{.columns_after = more.columns};
  for (const LabelEntry& entry : more.entries) {
    const auto found = known.find(id_from_content(*entry.label));
    if (found == known.end() || *found->second != *entry.label)
      edit.labels.push_back({.id = entry.id, .after = entry.label});
  }
  return edit;
}

Edit Edit::between(const LabelList& before, const LabelList& after) {
  // The two are usually the same but for a few labels, so only the stretch that differs is looked into.
  std::span<const LabelEntry> old_entries = before.entries;
  std::span<const LabelEntry> new_entries = after.entries;
  const std::size_t first = std::ranges::mismatch(old_entries, new_entries).in1 - old_entries.begin();
  old_entries = old_entries.subspan(first);
  new_entries = new_entries.subspan(first);
  while (!old_entries.empty() && !new_entries.empty() && old_entries.back() == new_entries.back()) {
    old_entries = old_entries.first(old_entries.size() - 1);
    new_entries = new_entries.first(new_entries.size() - 1);
  }

  std::unordered_map<LabelId, const SharedLabel*> unmatched;
  unmatched.reserve(old_entries.size());
  for (const LabelEntry& entry : old_entries) unmatched.emplace(entry.id, &entry.label);

  Edit edit{.columns_before = before.columns, .columns_after = after.columns};
  std::ranges::copy_if(after.reviews, std::back_inserter(edit.reviews),
                       [&](const StoredReview& review) { return std::ranges::count(before.reviews, review) == 0; });
  for (std::size_t index = 0; index < new_entries.size(); ++index) {
    const auto& [id, label] = new_entries[index];
    const auto match = unmatched.extract(id);
    const SharedLabel old_label = match ? *match.mapped() : nullptr;
    if (same_content(old_label, label)) continue;
    // One that was added at the end also goes after whatever others have added there.
    const bool is_appended = first + index >= before.entries.size();
    edit.labels.push_back(
        {.id = id, .before = old_label, .after = label, .position = is_appended ? LabelChange::at_end : first + index});
  }
  for (std::size_t index = 0; index < old_entries.size(); ++index) {
    const auto& [id, label] = old_entries[index];
    if (unmatched.contains(id)) edit.labels.push_back({.id = id, .before = label, .position = first + index});
  }
  return edit;
}

Edit Edit::inverse() const {
  Edit inverse{.labels = labels, .columns_before = columns_after, .columns_after = columns_before};
  for (LabelChange& change : inverse.labels) std::swap(change.before, change.after);
  return inverse;
}

}  // namespace hopscope
