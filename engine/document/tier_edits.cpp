#include "engine/document/tier_edits.hpp"

#include <algorithm>
#include <utility>

namespace hopscope {
namespace {

/// The item's label, or one for it.
Label label_of(const Tier& tier, const TierItem& item) {
  if (item.entry != nullptr) return *item.entry->label;
  return {.start_s = item.start_s, .end_s = item.end_s, .extra = {{tier_column, tier.key}}};
}

LabelChange replacing(const TierItem& item, Label label) {
  const auto after = std::make_shared<const Label>(std::move(label));
  if (item.entry == nullptr) return {.id = random_label_id(), .after = after};
  return {.id = item.entry->id, .before = item.entry->label, .after = after};
}

LabelChange removing(const TierItem& item) { return {.id = item.entry->id, .before = item.entry->label}; }

}  // namespace

Edit adding_tier(const LabelList& list, const std::string& name, bool has_points) {
  // Tiers that only labels name are listed too, so that they keep their places.
  std::vector<Tier> tiers = tiers_of(list);
  tiers.push_back({.key = free_tier_key(name, tiers), .name = name, .has_points = has_points});
  return {.columns_after = {.extra = {tier_column}, .tiers = tiers}};
}

Edit removing_tier(const LabelList& list, const Tier& tier) {
  Edit edit{.columns_before = {.tiers = {tier}}};
  for (const TierItem& item : items_of(list, tier, 0)) {
    if (item.entry != nullptr) edit.labels.push_back(removing(item));
  }
  return edit;
}

Edit adding_boundary(const Tier& tier, std::span<const TierItem> items, double seconds) {
  if (std::ranges::count(items, seconds, &TierItem::start_s) > 0) return {};
  if (tier.has_points) return {.labels = {replacing({}, label_of(tier, {seconds, seconds}))}};
  const auto item =
      std::ranges::find_if(items, [&](const TierItem& one) { return one.start_s < seconds && seconds < one.end_s; });
  if (item == items.end()) return {};

  Label left = label_of(tier, *item);
  left.end_s = seconds;
  return {.labels = {replacing(*item, left), replacing({}, label_of(tier, {seconds, item->end_s}))}};
}

Edit removing_boundary(const Tier& tier, std::span<const TierItem> items, double seconds) {
  const auto right = std::ranges::find(items, seconds, &TierItem::start_s);
  if (right == items.end()) return {};
  if (tier.has_points) return {.labels = {removing(*right)}};
  if (right == items.begin()) return {};

  const TierItem& left = *std::prev(right);
  Label joined = label_of(tier, left);
  joined.end_s = right->end_s;
  joined.text += label_of(tier, *right).text;
  Edit edit{.labels = {replacing(left, joined)}};
  if (right->entry != nullptr) edit.labels.push_back(removing(*right));
  return edit;
}

double boundary_limit(std::span<const TierItem> items, double from_s, double to_s, double least_length_s) {
  for (const TierItem& item : items) {
    for (const double other_s : {item.start_s, item.end_s}) {
      if (other_s < from_s) to_s = std::max(to_s, std::min(from_s, other_s + least_length_s));
      if (other_s > from_s) to_s = std::min(to_s, std::max(from_s, other_s - least_length_s));
    }
  }
  return std::max(to_s, std::min(from_s, 0.0));
}

Edit moving_boundary(std::span<const TierItem> items, double from_s, double to_s) {
  Edit edit;
  for (const TierItem& item : items) {
    if (item.entry == nullptr || from_s == to_s || (item.start_s != from_s && item.end_s != from_s)) continue;
    Label moved = *item.entry->label;
    if (item.start_s == from_s) moved.start_s = to_s;
    if (item.end_s == from_s) moved.end_s = to_s;
    edit.labels.push_back(replacing(item, moved));
  }
  return edit;
}

Edit naming_item(const Tier& tier, const TierItem& item, const std::string& text) {
  Label label = label_of(tier, item);
  if (std::exchange(label.text, text) == text) return {};
  return {.labels = {replacing(item, label)}};
}

}  // namespace hopscope
