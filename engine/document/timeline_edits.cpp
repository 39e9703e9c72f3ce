// Shares an edit of a timeline out among the files that it concerns.
#include <algorithm>

#include "engine/document/timeline_store.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/labels/tiers.hpp"

namespace hopscope {
namespace {

/// What `all` has and `others` lacks.
LabelColumns columns_missing_in(const LabelColumns& others, LabelColumns all) {
  if (all.text == others.text) all.text.clear();
  std::erase_if(all.extra, [&](const std::string& name) { return std::ranges::count(others.extra, name) > 0; });
  std::erase_if(all.tiers,
                [&](const Tier& tier) { return std::ranges::count(others.tiers, tier.key, &Tier::key) > 0; });
  return all;
}

/// Adds the columns that these labels need. A file with one tier gets all, so that their order is stored.
void add_needed_columns(const LabelColumns& all, Edit& edit) {
  LabelColumns& own = edit.columns_after;
  std::set<std::string> used(own.extra.begin(), own.extra.end());
  for (const LabelChange& change : edit.labels) {
    if (!change.after) continue;
    own.text = all.text;
    for (const auto& [column, cell] : change.after->extra) used.insert(column);
    if (!tier_key_of(*change.after).empty()) own.tiers = all.tiers;
  }
  own.extra = all.extra;
  std::erase_if(own.extra, [&](const std::string& column) { return !used.contains(column); });
  for (Tier& tier : own.tiers) tier.start_s = tier.end_s = 0;  // They were the timeline's.
}

}  // namespace

/// An end that the user has not moved keeps its stored time, which closed gaps may hide.
SharedLabel TimelineStore::in_file(const SharedLabel& label, std::size_t segment, const Placed* before) const {
  if (!label) return nullptr;
  Label own = *label;
  own.start_s = timeline_.file_s(segment, label->start_s, false);
  own.end_s = timeline_.file_s(segment, label->end_s, label->end_s > label->start_s);
  if (before != nullptr && before->segment == segment) {
    const Label& shown = *before->on_timeline.label;
    if (label->start_s == shown.start_s) own.start_s = before->in_file.label->start_s;
    if (label->end_s == shown.end_s) own.end_s = before->in_file.label->end_s;
  }
  own.end_s = std::max(own.end_s, own.start_s);
  return std::make_shared<const Label>(std::move(own));
}

void TimelineStore::share_out_labels(const Edit& edit, FileEdits& parts) const {
  for (const LabelChange& change : edit.labels) {
    const auto found = by_id_.find(change.id);
    const Placed* const before = found != by_id_.end() ? found->second : nullptr;
    if (before == nullptr && !change.after) continue;

    // A label stays with its file unless the user moves its start.
    const bool stays =
        before != nullptr && (!change.after || change.after->start_s == before->on_timeline.label->start_s);
    const std::size_t segment = stays ? before->segment : segment_of(*change.after, timeline_);
    const bool is_in_file = before != nullptr && before->segment == segment;
    const LabelChange own{.id = is_in_file ? before->in_file.id : change.id,
                          .before = is_in_file ? in_file(change.before, segment, before) : nullptr,
                          .after = in_file(change.after, segment, before)};

    FileEdit& part = parts[segment];
    part.in_file.labels.push_back(own);
    part.on_timeline.labels.push_back(change);
    if (before != nullptr && !is_in_file) part.moved_here.push_back(*before);
    if (change.after) part.edited.push_back({segment, {own.id, own.after}, {change.id, change.after}});
  }
}

void TimelineStore::share_out_columns(const Edit& edit, FileEdits& parts) const {
  const LabelColumns removed = columns_missing_in(edit.columns_after, edit.columns_before);
  LabelColumns added = columns_missing_in(edit.columns_before, edit.columns_after);
  const bool adds_tiers = !added.tiers.empty();
  if (adds_tiers) added.tiers = edit.columns_after.tiers;

  for (const auto& [segment, file] : files_) {
    const LabelColumns& own = file.labels->columns;
    if (columns_missing_in(own, removed) != removed || (adds_tiers && !own.tiers.empty())) parts.try_emplace(segment);
  }
  if (parts.empty() && added != LabelColumns()) parts.try_emplace(first_labelled_segment());

  for (auto& [segment, part] : parts) {
    part.in_file.columns_before = removed;
    part.in_file.columns_after = added;
    add_needed_columns(edit.columns_after, part.in_file);
    part.on_timeline.columns_before = edit.columns_before;
    part.on_timeline.columns_after = edit.columns_after;
  }
}

void TimelineStore::share_out_reviews(const Edit& edit, const LabelList& edited, FileEdits& parts) const {
  const auto give = [](const StoredReview& review, FileEdit& part) {
    if (std::ranges::count(part.in_file.reviews, review) > 0) return;
    part.in_file.reviews.push_back(review);
    part.on_timeline.reviews.push_back(review);
  };

  // A review goes wherever one of its verdicts does, so that it can be resumed from any of those files.
  std::set<SearchId> given;
  for (auto& [segment, part] : parts) {
    for (const LabelChange& change : part.in_file.labels) {
      const StoredReview* const review = change.after ? edited.find_review(change.after->search) : nullptr;
      if (review == nullptr) continue;
      give(*review, part);
      given.insert(review->id);
    }
  }

  // A new threshold or place goes to the file with the latest copy.
  for (const StoredReview& review : edit.reviews) {
    if (given.contains(review.id)) continue;
    std::pair<std::int64_t, std::size_t> latest{-1, first_labelled_segment()};
    for (const auto& [segment, file] : files_) {
      if (const StoredReview* copy = file.labels->find_review(review.id))
        latest = std::max(latest, {copy->revision, segment});
    }
    give(review, parts[latest.second]);
  }
}

}  // namespace hopscope
