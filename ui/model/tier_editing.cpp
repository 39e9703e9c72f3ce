#include "ui/model/tier_editing.hpp"

namespace hopscope {

TierEditing::TierEditing(Workspace& workspace, const LabelStore& store, Labelling& labelling, Navigator& navigator,
                         Messages& messages)
    : workspace_(workspace), store_(store), labelling_(labelling), navigator_(navigator), messages_(messages) {
  connect(&store, &LabelStore::changed, this, [this] {
    tiers_ = tiers_of(*store_.labels());
    current_ = std::max(0, std::min(current_, static_cast<int>(tiers_.size()) - 1));
    Q_EMIT changed();
  });
  workspace.on_change(Aspect::selection, this, [this] {
    const auto chosen = tiers_.empty() ? std::nullopt : workspace_.state().chosen_label();
    if (const SharedLabel label = chosen ? store_.labels()->find(*chosen) : nullptr) {
      const auto own = std::ranges::find(tiers_, tier_key_of(*label), &Tier::key);
      if (own != tiers_.end()) current_ = static_cast<int>(own - tiers_.begin());
    }
    Q_EMIT changed();
  });
}

std::vector<TierItem> TierEditing::items(int tier) const {
  const auto recording = workspace_.state().side().recording();
  if (!recording || tier >= std::ssize(tiers_)) return {};
  // An end that was read from a file may lie a fraction of a sample before the recording's.
  const Tier& own = tiers_[tier];
  const bool has_same_end = std::abs(own.end_s - recording->duration_s()) < 1e-3;
  return items_of(*store_.labels(), own, has_same_end ? own.end_s : recording->duration_s());
}

std::optional<TierItem> TierEditing::selected_item() const {
  const auto& selection = workspace_.state().selection;
  if (!selection) return std::nullopt;
  for (const TierItem& item : items(current_)) {
    if (item.start_s == selection->box.start_s && item.end_s == selection->box.end_s) return item;
  }
  return std::nullopt;
}

std::optional<std::string> TierEditing::text() const {
  const auto item = selected_item();
  if (!item) return std::nullopt;
  return item->entry != nullptr ? item->entry->label->text : "";
}

void TierEditing::select(const TierItem& item) {
  const ViewState& state = workspace_.state();
  const Box box{item.start_s, item.end_s, state.frequencies().lowest_hz, state.frequencies().highest_hz};
  const auto id = item.entry != nullptr ? std::optional(item.entry->id) : std::nullopt;
  // Without handles, which would part it from its neighbours.
  workspace_.change(select_box,
                    Selection{.box = box, .channel = state.signal().channel, .label = id, .is_fresh_label = true});
}

void TierEditing::select_at(double seconds) {
  const std::vector<TierItem> all = items(current_);
  const auto distance_s = [&](const TierItem& item) { return std::max(item.start_s - seconds, seconds - item.end_s); };
  if (!all.empty()) select(std::ranges::min(all, {}, distance_s));
}

void TierEditing::set_current(int tier) {
  const auto before = selected_item();
  current_ = std::max(0, std::min(tier, static_cast<int>(tiers_.size()) - 1));
  if (before) select_at((before->start_s + before->end_s) / 2);
  Q_EMIT changed();
}

void TierEditing::step(int direction) {
  const std::vector<TierItem> all = items(current_);
  const auto from = selected_item();
  if (!from) return select_at(workspace_.state().cursor.seconds);
  const auto next = std::ranges::find(all, from->start_s, &TierItem::start_s) - all.begin() + direction;
  if (next < 0 || next >= std::ssize(all)) return messages_.remark(tr("The tier ends here."));
  select(all[next]);
  const Viewport& view = workspace_.state().view;
  navigator_.reveal({all[next].start_s, std::min(all[next].end_s, all[next].start_s + view.duration_s() / 2)});
}

std::optional<double> TierEditing::boundary_near(int tier, double seconds, double reach_s) const {
  std::optional<double> nearest;
  for (const TierItem& item : items(tier)) {
    const bool is_inner = item.start_s > 0 || item.start_s == item.end_s;
    if (!is_inner || std::abs(item.start_s - seconds) > reach_s) continue;
    nearest = item.start_s;
    reach_s = std::abs(item.start_s - seconds);
  }
  return nearest;
}

double TierEditing::boundary_limit(double from_s, double to_s) const {
  const ViewState& state = workspace_.state();
  return hopscope::boundary_limit(items(current_), from_s, std::min(to_s, state.limits().end_s), 1 / state.rate_hz());
}

void TierEditing::apply(const Edit& edit) {
  if (!edit.empty()) labelling_.apply(edit);
}

void TierEditing::add_tier(const std::string& name, bool has_points) {
  apply(adding_tier(*store_.labels(), name, has_points));
  set_current(static_cast<int>(tiers_.size()) - 1);
}

void TierEditing::remove_tier() {
  if (!tiers_.empty()) apply(removing_tier(*store_.labels(), tiers_[current_]));
}

void TierEditing::add_boundary() {
  if (tiers_.empty()) return messages_.remark(tr("Add a tier first, with Edit > Tiers."));
  const Tier tier = tiers_[current_];
  const ViewState state = workspace_.state();
  const Box box = state.selection ? state.selection->box : Box{state.cursor.seconds, state.cursor.seconds};

  // Both ends make one step of undo.
  const LabelSnapshot before = store_.labels();
  const LabelList between = replay(adding_boundary(tier, items(current_), box.start_s), *before).list;
  const Edit second =
      tier.has_points
          ? Edit()
          : adding_boundary(tier, items_of(between, tier, state.side().recording()->duration_s()), box.end_s);
  apply(Edit::between(*before, replay(second, between).list));
  workspace_.change(place_cursor, Cursor{box.end_s});
  select_at(tier.has_points ? box.start_s : box.end_s - 0.25 / state.rate_hz());
}

void TierEditing::remove_boundary() {
  const auto item = selected_item();
  if (!item) return messages_.remark(tr("Select the interval after the boundary, or the point."));
  apply(removing_boundary(tiers_[current_], items(current_), item->start_s));
  if (!tiers_[current_].has_points) select_at(item->start_s);
}

void TierEditing::nudge_boundary(double seconds) {
  if (const auto item = selected_item(); item && boundary_near(current_, item->start_s, 0))
    move_boundary(item->start_s, item->start_s + seconds);
}

void TierEditing::move_boundary(double from_s, double to_s) {
  to_s = boundary_limit(from_s, to_s);
  apply(moving_boundary(items(current_), from_s, to_s));
  select_at(to_s + 0.25 / workspace_.state().rate_hz());
}

void TierEditing::set_text(const std::string& text) {
  const auto item = selected_item();
  if (!item) return;
  const double middle_s = (item->start_s + item->end_s) / 2;
  apply(naming_item(tiers_[current_], *item, text));
  select_at(middle_s);
}

}  // namespace hopscope
