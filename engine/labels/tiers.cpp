#include "engine/labels/tiers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hopscope {

std::string_view tier_key_of(const Label& label) {
  const auto found = label.extra.empty() ? label.extra.end() : label.extra.find(tier_column);
  return found == label.extra.end() ? std::string_view() : found->second;
}

std::vector<Tier> tiers_of(const LabelList& list) {
  std::vector<Tier> tiers = list.columns.tiers;
  if (std::ranges::count(list.columns.extra, tier_column) == 0) return tiers;
  std::map<std::string_view, std::size_t> places;
  for (const Tier& tier : list.columns.tiers) places.emplace(tier.key, places.size());

  for (const auto& [id, label] : list.entries) {
    const std::string_view key = tier_key_of(*label);
    if (key.empty()) continue;
    const auto [place, is_new] = places.emplace(key, tiers.size());
    if (is_new) tiers.push_back({.key = std::string(key), .name = std::string(key), .has_points = true});
    if (place->second >= list.columns.tiers.size() && label->end_s > label->start_s)
      tiers[place->second].has_points = false;
  }
  return tiers;
}

std::vector<TierItem> items_of(const LabelList& list, const Tier& tier, double end_s) {
  std::vector<TierItem> labelled;
  for (const LabelEntry& entry : list.entries) {
    if (tier_key_of(*entry.label) == tier.key) labelled.push_back({entry.label->start_s, entry.label->end_s, &entry});
  }
  std::ranges::stable_sort(labelled, {}, &TierItem::start_s);
  if (tier.has_points) return labelled;

  std::vector<TierItem> items;
  double reached_s = 0;
  for (const TierItem& item : labelled) {
    if (item.start_s > reached_s) items.push_back({reached_s, item.start_s});
    items.push_back(item);
    reached_s = std::max(reached_s, item.end_s);
  }
  if (end_s > reached_s) items.push_back({reached_s, end_s});
  return items;
}

std::string free_tier_key(const std::string& name, const std::vector<Tier>& tiers) {
  std::string key = name;
  for (int number = 2; key.empty() || std::ranges::count(tiers, key, &Tier::key) > 0; ++number)
    key = fmt::format("{} ({})", name, number);
  return key;
}

}  // namespace hopscope
