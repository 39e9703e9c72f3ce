#include "engine/labels/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/hash.hpp"
#include "engine/labels/entry_writer.hpp"

namespace hopscope {

LabelSnapshot without_rejected(const LabelSnapshot& labels, const LabelList& earlier) {
  // Looking into a label is a cache miss, which those that come next in the earlier result can be spared.
  const std::vector<LabelEntry>& all = labels->entries;
  std::vector<std::size_t> rejected;
  auto next = earlier.entries.begin();
  for (std::size_t position = 0; position < all.size(); ++position) {
    const auto near_end = next + std::min<std::ptrdiff_t>(2, earlier.entries.end() - next);
    if (const auto found = std::find(next, near_end, all[position]); found != near_end) {
      next = found + 1;
    } else if (all[position].label->verdict == Verdict::rejected) {
      rejected.push_back(position);
    }
  }
  if (rejected.empty()) return labels;

  EntryWriter rest(all.size() - rejected.size());
  rejected.push_back(all.size());
  std::size_t position = 0;
  for (const std::size_t left_out : rejected) {
    for (; position < left_out; ++position) rest.add(all[position]);
    ++position;
  }
  return share({.entries = rest.take(), .columns = labels->columns});
}

LabelSet with_verdict_column(LabelSet set) {
  bool has_verdicts = false;
  for (Label& label : set.labels) {
    if (label.verdict == Verdict::none) continue;
    label.extra[verdict_column] = name_of(label.verdict);
    has_verdicts = true;
  }
  if (has_verdicts && std::ranges::count(set.extra_columns, verdict_column) == 0)
    set.extra_columns.emplace_back(verdict_column);
  return set;
}

LabelSet with_verdicts_from_column(LabelSet set) {
  const auto found =
      std::ranges::find(set.extra_columns, verdict_column, [](const auto& name) { return to_lower(name); });
  if (found == set.extra_columns.end()) return set;

  const std::string column = *found;
  std::vector<Verdict> verdicts;
  for (const Label& label : set.labels) {
    const auto& names = EnumNames<Verdict>::names;
    const auto name =
        std::ranges::find(names, label.extra.contains(column) ? to_lower(trim(label.extra.at(column))) : "");
    if (name == names.end()) return set;
    verdicts.push_back(static_cast<Verdict>(name - names.begin()));
  }
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    set.labels[index].verdict = verdicts[index];
    set.labels[index].extra.erase(column);
  }
  set.extra_columns.erase(found);
  return set;
}

LabelSet with_true_names(LabelSet set) {
  if (std::erase(set.extra_columns, renamed_column) == 0) return set;
  for (Label& label : set.labels) {
    auto renamed = label.extra.extract(renamed_column);
    if (!renamed) continue;
    label.text = std::move(renamed.mapped());
    label.verdict = Verdict::accepted;
  }
  return set;
}

LabelId verdict_id(const Label& hit, std::string_view file_name) {
  return LabelId{stable_hash(fmt::format("{:x} {} {} {:.6f} {}", static_cast<std::uint64_t>(hit.search), hit.example,
                                         hit.channel, hit.start_s, file_name))};
}

}  // namespace hopscope
