#include "engine/labels/label_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <unordered_map>

#include "engine/base/hash.hpp"

namespace hopscope {

LabelId random_label_id() {
  std::random_device device;
  return LabelId{std::uniform_int_distribution<std::uint64_t>()(device)};
}

LabelId id_from_content(const Label& label) {
  // Hexadecimal floats are exact. The lengths keep one text from running into the next.
  auto hash = stable_hash(fmt::format("{:a} {:a} {:a} {:a} {} {} {}:{}", label.start_s, label.end_s,
                                      label.low_hz.value_or(-1), label.high_hz.value_or(-1), label.channel,
                                      label.selection, label.text.size(), label.text));
  for (const auto& [column, cell] : label.extra) {
    hash = stable_hash(fmt::format("{}:{}{}:{}", column.size(), column, cell.size(), cell), hash);
  }
  return LabelId{stable_hash(name_of(label.verdict), hash)};
}

LabelId id_after(LabelId taken) { return LabelId{stable_hash(std::to_string(static_cast<std::uint64_t>(taken)))}; }

bool same_content(const SharedLabel& a, const SharedLabel& b) { return a == b || (a && b && *a == *b); }

LabelList LabelList::of(LabelSet set) {
  LabelList list{.columns = {.text = std::move(set.text_column),
                             .extra = std::move(set.extra_columns),
                             .tiers = std::move(set.tiers)}};
  list.entries.reserve(set.labels.size());
  for (Label& label : set.labels) {
    const LabelId id = id_from_content(label);
    list.entries.push_back({.id = id, .label = std::make_shared<const Label>(std::move(label))});
  }
  list.make_ids_unique();
  return list;
}

LabelSet LabelList::to_set() const {
  LabelSet set{.text_column = columns.text, .extra_columns = columns.extra, .tiers = columns.tiers};
  set.labels.reserve(entries.size());
  for (const LabelEntry& entry : entries) set.labels.push_back(*entry.label);
  return set;
}

std::optional<std::size_t> LabelList::position_of(LabelId id) const {
  const auto found = std::ranges::find(entries, id, &LabelEntry::id);
  if (found == entries.end()) return std::nullopt;
  return found - entries.begin();
}

SharedLabel LabelList::find(LabelId id) const {
  const auto position = position_of(id);
  return position ? entries[*position].label : nullptr;
}

const StoredReview* LabelList::find_review(SearchId id) const {
  const auto found = std::ranges::find(reviews, id, &StoredReview::id);
  return found != reviews.end() ? &*found : nullptr;
}

void LabelList::take_review(const StoredReview& review) {
  const auto place = std::ranges::lower_bound(reviews, review.id, {}, &StoredReview::id);
  if (place == reviews.end() || place->id != review.id) {
    reviews.insert(place, review);
  } else if (place->revision < review.revision) {
    *place = review;
  }
}

void LabelList::make_ids_unique() {
  // For each id in use, the last one given out in its place. Going on from there keeps many equal labels linear.
  std::unordered_map<LabelId, LabelId> last_substitute;
  last_substitute.reserve(entries.size());
  for (LabelEntry& entry : entries) {
    const auto [first, is_new] = last_substitute.try_emplace(entry.id, entry.id);
    if (is_new) continue;
    LabelId& substitute = first->second;
    while (!last_substitute.try_emplace(substitute, substitute).second) substitute = id_after(substitute);
    entry.id = substitute;
  }
}

void LabelList::share_equal_labels(const LabelList& other) {
  std::unordered_map<LabelId, const SharedLabel*> by_id;
  by_id.reserve(other.entries.size());
  for (const LabelEntry& entry : other.entries) by_id.emplace(entry.id, &entry.label);
  for (LabelEntry& entry : entries) {
    const auto found = by_id.find(entry.id);
    if (found != by_id.end() && same_content(*found->second, entry.label)) entry.label = *found->second;
  }
}

}  // namespace hopscope
