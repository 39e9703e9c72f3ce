#pragma once

#include "engine/labels/label_list.hpp"

/// Tiers are labels too: those with a cell in the column `tier`. What lies between a tier's labels is an interval
/// without text, so labels that touch share a boundary.
namespace hopscope {

/// Empty for a label on no tier.
std::string_view tier_key_of(const Label& label);

/// Those that the columns list, and then any others that labels name.
std::vector<Tier> tiers_of(const LabelList& list);

struct TierItem {
  double start_s = 0;
  double end_s = 0;
  const LabelEntry* entry = nullptr;  ///< Into the list. Null between two labels.
};

/// In order of time. For intervals they run without a break from 0 to `end_s`.
std::vector<TierItem> items_of(const LabelList& list, const Tier& tier, double end_s);

/// A key that none of these has: the name, or the name with a number.
std::string free_tier_key(const std::string& name, const std::vector<Tier>& tiers);

}  // namespace hopscope
