#pragma once

#include "engine/document/tier_edits.hpp"
#include "ui/model/labelling.hpp"

namespace hopscope {

/// What the user does with the active side's tiers. One tier is current, and its current item is the selected one.
class TierEditing : public QObject {
  Q_OBJECT
 public:
  TierEditing(Workspace& workspace, const LabelStore& store, Labelling& labelling, Navigator& navigator,
              Messages& messages);

  const std::vector<Tier>& tiers() const { return tiers_; }
  /// In those; 0 where there are none.
  int current() const { return current_; }
  /// Within the tiers there are. It selects the item there, if one was selected.
  void set_current(int tier);
  /// Nothing unless the selection is an item of the current tier.
  std::optional<std::string> text() const;
  /// The current tier's boundary that is nearest to a time, if any is within reach.
  std::optional<double> boundary_near(int tier, double seconds, double reach_s) const;
  double boundary_limit(double from_s, double to_s) const;

  void add_tier(const std::string& name, bool has_points);
  void remove_tier();
  /// The interval there, or the nearest point.
  void select_at(double seconds);
  /// To the next item for 1, or the previous for -1.
  void step(int direction);
  /// At the cursor, or at both ends of a selection. It selects the interval that the new boundary ends, or the point.
  void add_boundary();
  // These two take the start of the selected item.
  void remove_boundary();
  void nudge_boundary(double seconds);
  void move_boundary(double from_s, double to_s);
  void set_text(const std::string& text);

 Q_SIGNALS:
  /// The tiers, the current one or its selected item.
  void changed();

 private:
  /// They point into the present labels, and so last until the next edit.
  std::vector<TierItem> items(int tier) const;
  std::optional<TierItem> selected_item() const;
  void select(const TierItem& item);
  void apply(const Edit& edit);

  Workspace& workspace_;
  const LabelStore& store_;
  Labelling& labelling_;
  Navigator& navigator_;
  Messages& messages_;
  std::vector<Tier> tiers_;
  int current_ = 0;
};

}  // namespace hopscope
