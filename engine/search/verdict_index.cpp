#include "engine/search/verdict_index.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/labels/verdicts.hpp"

namespace hopscope {
namespace {

constexpr double least_overlap = 0.4;

/// The area that two boxes share, as a part of the area that they cover. From least_overlap up, their starts are
/// nearer than one and a half times the length of either.
double overlap_of(const Box& a, const Box& b) {
  const auto area = [](const Box& box) {
    return std::max(0.0, box.duration_s()) * std::max(0.0, box.high_hz - box.low_hz + 1);
  };
  const double shared = area({std::max(a.start_s, b.start_s), std::min(a.end_s, b.end_s), std::max(a.low_hz, b.low_hz),
                              std::min(a.high_hz, b.high_hz)});
  return shared > 0 ? shared / (area(a) + area(b) - shared) : 0;
}

double reach_s(const Box& box) { return 1.5 * box.duration_s(); }

}  // namespace

VerdictIndex::VerdictIndex(std::shared_ptr<const Input> input, const Review& review)
    : input_(std::move(input)), search_(review.id) {
  for (const BoxInFile& example : review.examples) {
    if (const auto box = example.on(*input_)) examples_.emplace(box->start_s, ExampleBox{*box});
  }
}

void VerdictIndex::note(const LabelEntry& entry, int change) {
  const Label& label = *entry.label;
  if (label.search != search_ || label.verdict == Verdict::none) {
    constexpr double rounding_s = 1e-6;
    for (auto example = examples_.lower_bound(label.start_s - rounding_s);
         example != examples_.end() && example->first <= label.start_s + rounding_s; ++example) {
      const bool is_example = overlap_of(example->second.box, label.box(input_->recording->frequencies())) > 0.99;
      if (is_example && label.verdict != Verdict::rejected) example->second.labels += change;
    }
    return;
  }

  counts_.at(static_cast<std::size_t>(label.verdict)) += change;
  if (change > 0) {
    by_id_.emplace(entry.id, entry);
    by_start_.emplace(label.start_s, entry.id);
    return;
  }
  by_id_.erase(entry.id);
  const auto [first, end] = by_start_.equal_range(label.start_s);
  by_start_.erase(std::find_if(first, end, [&](const auto& one) { return one.second == entry.id; }));
}

std::vector<LabelChange> VerdictIndex::follow(const LabelSnapshot& labels) {
  std::vector<LabelChange> changes = Edit::between(*labels_, *labels).labels;
  labels_ = labels;
  for (const LabelChange& change : changes) {
    if (change.before) note({change.id, change.before}, -1);
    if (change.after) note({change.id, change.after}, 1);
  }
  const auto is_ours = [this](const SharedLabel& label) { return label && label->search == search_; };
  std::erase_if(changes, [&](const LabelChange& change) { return !is_ours(change.before) && !is_ours(change.after); });
  return changes;
}

LabelId VerdictIndex::id_for(const Match& hit) const {
  const BoxInFile place = BoxInFile::of(*input_, hit.box);
  return verdict_id(
      {.start_s = place.box.start_s, .channel = hit.channel.number(), .search = search_, .example = hit.example},
      place.file);
}

std::optional<std::size_t> VerdictIndex::hit_of(std::span<const Match> hits, const LabelEntry& verdict) const {
  const Box box = verdict.label->box(input_->recording->frequencies());
  const auto start_of = [](const Match& hit) { return hit.box.start_s; };
  std::optional<std::size_t> best;
  double best_overlap = least_overlap;
  for (auto hit = std::ranges::lower_bound(hits, box.start_s - reach_s(box), {}, start_of);
       hit != hits.end() && hit->box.start_s <= box.start_s + reach_s(box); ++hit) {
    const LabelId own_id = id_for(*hit);
    if (own_id == verdict.id) return hit - hits.begin();
    if (const double overlap = overlap_of(box, hit->box); overlap > best_overlap && !by_id_.contains(own_id)) {
      best = hit - hits.begin();
      best_overlap = overlap;
    }
  }
  return best;
}

const LabelEntry* VerdictIndex::verdict_on(std::span<const Match> hits, std::size_t hit) const {
  if (by_id_.empty()) return nullptr;
  if (const auto own = by_id_.find(id_for(hits[hit])); own != by_id_.end()) return &own->second;

  const Box& box = hits[hit].box;
  for (auto near = by_start_.lower_bound(box.start_s - reach_s(box));
       near != by_start_.end() && near->first <= box.start_s + reach_s(box); ++near) {
    const LabelEntry& verdict = by_id_.at(near->second);
    if (hit_of(hits, verdict) == hit) return &verdict;
  }
  return nullptr;
}

bool VerdictIndex::is_labelled_example(const Match& hit) const {
  constexpr double same_sound_overlap = 0.7;
  return std::any_of(examples_.lower_bound(hit.box.start_s - reach_s(hit.box)),
                     examples_.upper_bound(hit.box.start_s + reach_s(hit.box)), [&](const auto& example) {
                       return example.second.labels > 0 && overlap_of(example.second.box, hit.box) > same_sound_overlap;
                     });
}

Edit VerdictIndex::judging(std::span<const Match> hits, std::size_t hit, Verdict verdict,
                           const std::string& name) const {
  const Match& match = hits[hit];
  const LabelEntry* const before = verdict_on(hits, hit);
  if (before != nullptr && before->label->verdict == verdict && before->label->text == name) return {};

  // An example that is a label needs no second one.
  if (verdict == Verdict::none || (verdict == Verdict::accepted && is_labelled_example(match)))
    return before != nullptr ? Edit{.labels = {{.id = before->id, .before = before->label}}} : Edit();

  const Box& box = match.box;
  Label label{.start_s = box.start_s,
              .end_s = box.end_s,
              .low_hz = box.low_hz,
              .high_hz = box.high_hz,
              .channel = match.channel.number(),
              .extra = {{score_column, fmt::format("{:.3f}", match.score)}},
              .search = search_,
              .example = match.example};
  if (before != nullptr) label = *before->label;
  if (before == nullptr || verdict == Verdict::accepted) label.text = name;
  label.verdict = verdict;
  return {.labels = {{.id = before != nullptr ? before->id : id_for(match),
                      .before = before != nullptr ? before->label : nullptr,
                      .after = std::make_shared<const Label>(std::move(label))}},
          .columns_after = {.extra = {score_column}}};
}

}  // namespace hopscope
