#include "engine/labels/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/hash.hpp"
#include "engine/labels/prefetch.hpp"

namespace hopscope {

LabelSnapshot without_rejected(const LabelSnapshot& labels) {
  const std::vector<LabelEntry>& all = labels->entries;
  const auto is_rejected = [&](std::size_t position) {
    prefetch_ahead(all, position);
    return all[position].label->verdict == Verdict::rejected;
  };
  std::size_t position = 0;
  while (position < all.size() && !is_rejected(position)) ++position;
  if (position == all.size()) return labels;

  LabelList rest{.columns = labels->columns};
  rest.entries.reserve(all.size());
  for (position = 0; position < all.size(); ++position) {
    if (!is_rejected(position)) rest.entries.push_back(all[position]);
  }
  return share(std::move(rest));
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

LabelId verdict_id(const Label& hit, std::string_view file_name) {
  return LabelId{stable_hash(fmt::format("{:x} {} {} {:.6f} {}", static_cast<std::uint64_t>(hit.search), hit.example,
                                         hit.channel, hit.start_s, file_name))};
}

}  // namespace hopscope
