#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <queue>

#include "engine/labels/textgrid.hpp"
#include "engine/labels/tiers.hpp"

namespace hopscope {
namespace {

struct FilledTier {
  Tier tier;
  std::vector<const Label*> labels = {};  ///< In order, without overlaps.
};

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

/// Which of several tiers of one kind have room, for labels that come in order of their start.
class FreeTiers {
 public:
  void add(std::size_t tier, double busy_until_s) { busy_.emplace(busy_until_s, tier); }

  /// Takes the first that has room. A point needs a time of its own, while intervals may touch.
  std::optional<std::size_t> take(double start_s, bool is_point) {
    for (; !busy_.empty() && (is_point ? busy_.top().first < start_s : busy_.top().first <= start_s); busy_.pop())
      free_.push(busy_.top().second);
    if (free_.empty()) return std::nullopt;
    const std::size_t tier = free_.top();
    free_.pop();
    return tier;
  }

 private:
  template <class Value>
  using LeastFirst = std::priority_queue<Value, std::vector<Value>, std::greater<>>;
  LeastFirst<std::pair<double, std::size_t>> busy_;
  LeastFirst<std::size_t> free_;
};

/// A label that its tier has no place for goes to a further one.
std::vector<FilledTier> filled_tiers(const LabelSet& set, Warnings& warnings) {
  std::vector<const Label*> in_order;
  for (const Label& label : set.labels) in_order.push_back(&label);
  std::ranges::stable_sort(in_order, {}, &Label::start_s);

  std::vector<FilledTier> filled;
  std::map<std::pair<std::string, bool>, FreeTiers> free_by_kind;  // By key, and whether they hold points.
  std::map<std::string, int> tiers_with_key;
  for (const Tier& tier : tiers_of(LabelList::of(set))) {
    free_by_kind[{tier.key, tier.has_points}].add(filled.size(), -HUGE_VAL);
    ++tiers_with_key[tier.key];
    filled.push_back({tier});
  }

  int further = 0;
  for (const Label* label : in_order) {
    const bool is_point = label->end_s == label->start_s;
    const std::string key(tier_key_of(*label));
    FreeTiers& free = free_by_kind[{key, is_point}];
    const std::size_t home = free.take(label->start_s, is_point).value_or(filled.size());
    if (home == filled.size()) {
      const int number = ++tiers_with_key[key];
      further += number > 1 ? 1 : 0;
      const std::string name = (key.empty() ? "labels" : key) + (number > 1 ? fmt::format("-{}", number) : "");
      filled.push_back({{.key = key, .name = name, .has_points = is_point}});
    }
    filled[home].labels.push_back(label);
    free.add(home, label->end_s);
  }
  if (further > 0)
    warnings.push_back(fmt::format("Labels that overlap, or points among intervals, went to {} further tier{}.",
                                   further, further == 1 ? "" : "s"));
  if (filled.empty()) filled.push_back({{.name = "labels"}});
  return filled;
}

std::string tier_text(const FilledTier& filled) {
  const Tier& tier = filled.tier;
  std::string items;
  int count = 0;
  double reached_s = tier.start_s;
  const auto add_interval = [&](double end_s, std::string_view text) {
    items +=
        fmt::format("        intervals [{}]:\n            xmin = {}\n            xmax = {}\n            text = {}\n",
                    ++count, reached_s, end_s, in_quotes(text));
    reached_s = end_s;
  };
  for (const Label* label : filled.labels) {
    if (tier.has_points) {
      items += fmt::format("        points [{}]:\n            number = {}\n            mark = {}\n", ++count,
                           label->start_s, in_quotes(label->text));
      continue;
    }
    if (label->start_s > reached_s) add_interval(label->start_s, "");
    add_interval(label->end_s, label->text);
  }
  if (!tier.has_points && tier.end_s > reached_s) add_interval(tier.end_s, "");
  return fmt::format(
      "        class = \"{}\"\n        name = {}\n        xmin = {}\n        xmax = {}\n        {}: size = {}\n{}",
      tier.has_points ? "TextTier" : "IntervalTier", in_quotes(tier.name), tier.start_s, tier.end_s,
      tier.has_points ? "points" : "intervals", count, items);
}

}  // namespace

std::string format_textgrid(const LabelSet& set, Warnings& warnings) {
  if (std::ranges::any_of(set.labels, [](const Label& label) { return label.low_hz || label.high_hz; }))
    warnings.emplace_back("A TextGrid has no place for frequencies, so the labels' bands are left out.");
  if (std::ssize(set.extra_columns) > std::ranges::count(set.extra_columns, tier_column))
    warnings.emplace_back("A TextGrid has no place for the labels' further columns, so they are left out.");

  // A tier that came without a span gets that of all.
  std::vector<FilledTier> tiers = filled_tiers(set, warnings);
  double start_s = INFINITY;
  double end_s = set.tiers.empty() ? set.duration_s : 0;
  for (auto& [tier, labels] : tiers) {
    const bool has_span = tier.end_s > tier.start_s;
    if (!labels.empty()) tier.start_s = std::min(tier.start_s, labels.front()->start_s);
    if (!labels.empty() && has_span) tier.end_s = std::max(tier.end_s, labels.back()->end_s);
    start_s = std::min(start_s, tier.start_s);
    end_s = std::max({end_s, has_span ? tier.end_s : set.duration_s, labels.empty() ? 0 : labels.back()->end_s});
  }
  if (end_s <= start_s) end_s = start_s + 1;

  std::string text = fmt::format(
      "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = {}\nxmax = {}\ntiers? <exists>\nsize = "
      "{}\nitem []:\n",
      start_s, end_s, tiers.size());
  for (std::size_t index = 0; index < tiers.size(); ++index) {
    Tier& tier = tiers[index].tier;
    if (tier.end_s <= std::max(0.0, tier.start_s)) tier.end_s = end_s;
    text += fmt::format("    item [{}]:\n{}", index + 1, tier_text(tiers[index]));
  }
  return text;
}

}  // namespace hopscope
