#pragma once

#include <span>

#include "engine/document/edit.hpp"
#include "engine/labels/tiers.hpp"

/// Edits of one tier, whose items come from items_of. Each is empty where there is nothing to do.
namespace hopscope {

Edit adding_tier(const LabelList& list, const std::string& name, bool has_points);
/// With its labels.
Edit removing_tier(const LabelList& list, const Tier& tier);

/// Parts an interval, whose text stays on the left; or adds a point.
Edit adding_boundary(const Tier& tier, std::span<const TierItem> items, double seconds);
/// Joins the intervals on its two sides, and their texts; or removes a point.
Edit removing_boundary(const Tier& tier, std::span<const TierItem> items, double seconds);
/// The intervals on both its sides follow.
Edit moving_boundary(std::span<const TierItem> items, double from_s, double to_s);
/// As far as a boundary can go towards a time: not onto its neighbours.
double boundary_limit(std::span<const TierItem> items, double from_s, double to_s, double least_length_s);
Edit naming_item(const Tier& tier, const TierItem& item, const std::string& text);

}  // namespace hopscope
