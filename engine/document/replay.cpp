// The three-way merge. "Base" is a label as the edit found it, "ours" as the edit left it, and "theirs" as it now
// stands in the list.

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "engine/document/edit.hpp"

namespace hopscope {
namespace {

/// Takes our value unless they changed it too. Returns false if they did, to something else.
template <class Value>
bool merge_value(const Value& base, const Value& ours, Value& theirs) {
  if (ours == base) return true;
  if (theirs == base) theirs = ours;
  return theirs == ours;
}

bool merge_extra_cells(const Label& base, const Label& ours, Label& theirs) {
  std::set<std::string> columns;
  for (const Label* label : {&base, &ours}) {
    for (const auto& [column, cell] : label->extra) columns.insert(column);
  }

  for (const std::string& column : columns) {
    const auto cell_of = [&](const Label& label) {
      return label.extra.contains(column) ? std::optional(label.extra.at(column)) : std::nullopt;
    };
    auto cell = cell_of(theirs);
    if (!merge_value(cell_of(base), cell_of(ours), cell)) return false;
    if (cell) {
      theirs.extra[column] = *cell;
    } else {
      theirs.extra.erase(column);
    }
  }
  return true;
}

/// Both sides' changes in one label, or null where they conflict.
SharedLabel merge_label(const Label& base, const Label& ours, Label theirs) {
  // The box is one value, since edges from two boxes may not make a box.
  const auto box_of = [](const Label& label) {
    return std::tuple(label.start_s, label.end_s, label.low_hz, label.high_hz);
  };
  auto box = box_of(theirs);
  const bool agree = merge_value(box_of(base), box_of(ours), box) && merge_value(base.text, ours.text, theirs.text) &&
                     merge_value(base.channel, ours.channel, theirs.channel) &&
                     merge_value(base.selection, ours.selection, theirs.selection) &&
                     merge_value(base.verdict, ours.verdict, theirs.verdict) &&
                     merge_value(base.search, ours.search, theirs.search) &&
                     merge_value(base.example, ours.example, theirs.example) && merge_extra_cells(base, ours, theirs);
  if (!agree) return nullptr;
  std::tie(theirs.start_s, theirs.end_s, theirs.low_hz, theirs.high_hz) = box;
  return std::make_shared<const Label>(std::move(theirs));
}

LabelColumns merge_columns(const Edit& edit, const LabelList& list) {
  LabelColumns columns = list.columns;
  merge_value(edit.columns_before.text, edit.columns_after.text, columns.text);

  const auto has = [](const LabelColumns& among, const std::string& column) {
    return std::ranges::find(among.extra, column) != among.extra.end();
  };
  for (const std::string& column : edit.columns_after.extra) {
    if (!has(edit.columns_before, column) && !has(columns, column)) columns.extra.push_back(column);
  }
  for (const std::string& column : edit.columns_before.extra) {
    const auto uses_column = [&](const LabelEntry& entry) { return entry.label->extra.contains(column); };
    if (!has(edit.columns_after, column) && std::ranges::none_of(list.entries, uses_column)) {
      std::erase(columns.extra, column);
    }
  }

  const auto has_tier = [](const LabelColumns& among, const Tier& tier) {
    return std::ranges::count(among.tiers, tier.key, &Tier::key) > 0;
  };
  std::erase_if(columns.tiers, [&](const Tier& tier) {
    return has_tier(edit.columns_before, tier) && !has_tier(edit.columns_after, tier);
  });
  const std::vector<Tier>& after = edit.columns_after.tiers;
  for (auto tier = after.begin(); tier != after.end(); ++tier) {
    if (has_tier(edit.columns_before, *tier) || has_tier(columns, *tier)) continue;
    // Before the one that follows it, so that undoing a removal puts it back in its place.
    const auto next =
        std::ranges::find_first_of(columns.tiers, std::span(tier, after.end()), {}, &Tier::key, &Tier::key);
    columns.tiers.insert(next, *tier);
  }
  return columns;
}

class Replay {
 public:
  Replay(const Edit& edit, const LabelList& list, OnConflict on_conflict)
      : edit_(edit), list_(list), on_conflict_(on_conflict), passed_(list.entries.size() + edit.labels.size()) {
    for (const LabelChange& change : edit.labels) unmet_.emplace(change.id, &change);
  }

  Replayed run() && {
    for (std::size_t position = 0; position < list_.entries.size(); ++position) pass_on(position);
    result_.list.entries = passed_.take();
    for (const LabelChange& change : edit_.labels) {
      if (unmet_.contains(change.id)) note_absent(change);
    }
    note_second_versions();
    insert_additions();

    result_.list.columns = list_.columns;
    result_.list.columns = merge_columns(edit_, result_.list);
    result_.list.reviews = list_.reviews;
    for (const StoredReview& review : edit_.reviews) result_.list.take_review(review);
    result_.effect.columns_before = list_.columns;
    result_.effect.columns_after = result_.list.columns;
    return std::move(result_);
  }

 private:
  /// Copies one of the list's labels to the result, changed or not at all as the edit has it.
  void pass_on(std::size_t position) {
    const auto& [id, theirs] = list_.entries[position];
    // The usual edit is of one label, and comparing ids is much quicker than hashing them.
    const bool may_change = edit_.labels.size() > 1 || (!unmet_.empty() && id == edit_.labels.front().id);
    const auto change = may_change ? unmet_.extract(id) : decltype(unmet_)::node_type();
    if (!change) return passed_.add(list_.entries[position]);

    const SharedLabel label = outcome_of(*change.mapped(), theirs);
    if (label) passed_.add({.id = id, .label = label});
    if (label != theirs)
      result_.effect.labels.push_back({.id = id, .before = theirs, .after = label, .position = position});
  }

  SharedLabel outcome_of(const LabelChange& change, const SharedLabel& theirs) {
    if (same_content(theirs, change.after)) return theirs;
    if (same_content(theirs, change.before)) return change.after;
    if (change.before && change.after) {
      const SharedLabel merged = merge_label(*change.before, *change.after, *theirs);
      if (merged) return same_content(merged, theirs) ? theirs : merged;
    }

    ++result_.conflicts;
    if (change.after && on_conflict_ == OnConflict::keep_both) second_versions_.push_back(change.after);
    return theirs;
  }

  /// A change to a label that the list lacks adds it, or brings it back after someone's removal.
  void note_absent(const LabelChange& change) {
    if (!change.after) return;
    if (change.before) {
      ++result_.conflicts;
      if (on_conflict_ == OnConflict::keep_theirs) return;
    }
    additions_.push_back({.id = change.id, .after = change.after, .position = change.position});
  }

  /// Their ids come from their content, so that a second replay finds them already there.
  void note_second_versions() {
    if (second_versions_.empty()) return;
    std::unordered_map<LabelId, SharedLabel> taken;
    for (const LabelEntry& entry : result_.list.entries) taken.emplace(entry.id, entry.label);
    for (const LabelChange& addition : additions_) taken.emplace(addition.id, addition.after);

    for (const SharedLabel& label : second_versions_) {
      LabelId id = id_from_content(*label);
      while (taken.contains(id) && !same_content(taken.at(id), label)) id = id_after(id);
      if (taken.emplace(id, label).second) additions_.push_back({.id = id, .after = label});
    }
  }

  void insert_additions() {
    if (additions_.empty()) return;
    std::ranges::stable_sort(additions_, {}, &LabelChange::position);

    auto& entries = result_.list.entries;
    const std::size_t count = entries.size() + additions_.size();
    for (std::size_t index = 0; index < additions_.size(); ++index) {
      // Each needs a place of its own, and must leave room for those after it.
      const std::size_t first_free = index == 0 ? 0 : additions_[index - 1].position + 1;
      additions_[index].position =
          std::clamp(additions_[index].position, first_free, count - additions_.size() + index);
    }

    // From the back, so that no label moves twice and those before the first addition stay where they are.
    auto unmoved_end = static_cast<std::ptrdiff_t>(entries.size());
    entries.resize(count);
    for (auto index = std::ssize(additions_) - 1; index >= 0; --index) {
      const LabelChange& addition = additions_[index];
      const auto first_after = static_cast<std::ptrdiff_t>(addition.position) - index;
      std::move_backward(entries.begin() + first_after, entries.begin() + unmoved_end,
                         entries.begin() + unmoved_end + index + 1);
      entries[addition.position] = {.id = addition.id, .label = addition.after};
      unmoved_end = first_after;
    }
    std::ranges::move(additions_, std::back_inserter(result_.effect.labels));
  }

  const Edit& edit_;
  const LabelList& list_;
  OnConflict on_conflict_;
  EntryWriter passed_;
  std::unordered_map<LabelId, const LabelChange*> unmet_;  ///< Changes whose label has not turned up so far.
  std::vector<SharedLabel> second_versions_;
  std::vector<LabelChange> additions_;
  Replayed result_;
};

}  // namespace

Replayed replay(const Edit& edit, const LabelList& list, OnConflict on_conflict) {
  return Replay(edit, list, on_conflict).run();
}

}  // namespace hopscope
