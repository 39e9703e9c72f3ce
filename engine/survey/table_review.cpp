#include "engine/survey/table_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/base/hash.hpp"

namespace hopscope {
namespace {

/// Verdicts on all tables count as those of one search, which has no stored review.
constexpr SearchId search_of_tables{stable_hash("a detector's table")};

Label label_for(const Detection& row) {
  Label label{row.box.start_s, row.box.end_s, row.box.low_hz, row.box.high_hz, "", row.channel};
  if (!std::isnan(row.score)) label.extra[score_column] = fmt::format("{}", row.score);
  label.search = search_of_tables;
  label.verdict = Verdict::accepted;
  return label;
}

void add_change(LabelId id, const SharedLabel& before, Label after, Edit& edit) {
  if (before && *before == after) return;
  if (!before && after.extra.contains(score_column)) edit.columns_after.extra = {score_column};
  edit.labels.push_back({.id = id, .before = before, .after = std::make_shared<const Label>(std::move(after))});
}

/// Neighbouring ids have nothing in common after this.
std::uint64_t lot_of(const Detection& row) {
  const std::uint64_t product = static_cast<std::uint64_t>(row.id) * 0x9E3779B97F4A7C15U;
  return (product ^ product >> 32U) * 0xD6E8FEB86659FD93U;
}

/// Of one name's rows, which are in the order of their lots: the first of each tenth, then the second, and so on.
void deal_across_scores(const Detections& detections, std::vector<int>& rows) {
  constexpr int strata = 10;
  const auto score_of = [&](int row) {
    return std::isnan(detections.rows[row].score) ? 0 : detections.rows[row].score;
  };
  const auto [lowest, highest] = std::ranges::minmax(rows, {}, score_of);
  const float width = std::max(1e-9F, (score_of(highest) - score_of(lowest)) / strata);
  std::array<int, strata> dealt{};
  std::vector<std::pair<int, int>> turns;
  turns.reserve(rows.size());
  for (const int row : rows)
    turns.emplace_back(dealt.at(std::min(strata - 1, static_cast<int>((score_of(row) - score_of(lowest)) / width)))++,
                       row);
  std::ranges::stable_sort(turns, {}, &std::pair<int, int>::first);
  std::ranges::transform(turns, rows.begin(), &std::pair<int, int>::second);
}

}  // namespace

TableReview::TableReview(Detections rows) : detections_(std::move(rows)) {
  rows_by_id_.reserve(detections_.rows.size());
  for (const Detection& row : detections_.rows) rows_by_id_.emplace_back(row.id, static_cast<int>(rows_by_id_.size()));
  std::ranges::sort(rows_by_id_);
}

std::vector<int> TableReview::follow(const LabelSnapshot& labels) {
  std::vector<int> changed;
  for (const LabelChange& change : Edit::between(*labels_, *labels).labels) {
    for (auto entry = std::ranges::lower_bound(rows_by_id_, std::pair(change.id, 0));
         entry != rows_by_id_.end() && entry->first == change.id; ++entry) {
      const auto [id, index] = *entry;
      Detection& row = detections_.rows[index];
      std::tie(row.verdict, row.true_name) = stated_.try_emplace(index, row.verdict, row.true_name).first->second;
      changed.push_back(index);
      verdicts_.erase(id);
      if (!change.after) continue;

      verdicts_.emplace(id, change.after);
      const bool is_rejected = change.after->verdict == Verdict::rejected;
      const bool is_renamed = !is_rejected && change.after->text != detections_.names[row.name];
      row.verdict = is_rejected || is_renamed ? Verdict::rejected : Verdict::accepted;
      row.true_name = is_renamed ? detections_.index_of(change.after->text) : Detection::none;
    }
  }
  labels_ = labels;
  return changed;
}

Edit TableReview::judging(std::span<const int> rows, Verdict verdict, const std::optional<std::string>& name) const {
  Edit edit;
  std::unordered_set<LabelId> done;  // A table may list a row twice.
  for (const int index : rows) {
    const Detection& row = detections_.rows[index];
    if (!done.insert(row.id).second) continue;
    const SharedLabel before = verdicts_.contains(row.id) ? verdicts_.at(row.id) : nullptr;
    if (verdict == Verdict::none) {
      if (before) edit.labels.push_back({.id = row.id, .before = before});
      continue;
    }
    Label label = before ? *before : label_for(row);
    label.text = name.value_or(detections_.names[row.name]);
    label.verdict = verdict;
    add_change(row.id, before, std::move(label), edit);
  }
  return edit;
}

Edit renaming(const Detections& calls, std::span<const int> rows, const std::string& name, const LabelList& labels) {
  std::unordered_set<LabelId> ids;
  for (const int row : rows) ids.insert(calls.rows[row].id);
  Edit edit;
  for (const auto& [id, label] : labels.entries) {
    if (!ids.contains(id)) continue;
    Label renamed = *label;
    renamed.text = name;
    add_change(id, label, std::move(renamed), edit);
  }
  return edit;
}

std::vector<int> draw_sample(const Detections& detections, std::span<const int> rows, int count, Sampling sampling) {
  const auto lot = [&](int row) { return lot_of(detections.rows[row]); };
  std::vector<std::pair<std::uint64_t, int>> lots;
  lots.reserve(rows.size());
  for (const int row : rows) lots.emplace_back(lot(row), row);
  std::ranges::sort(lots);
  std::map<std::string_view, std::vector<int>> of_names;
  for (const auto& [its_lot, row] : lots) of_names[detections.names[detections.rows[row].name]].push_back(row);

  std::vector<int> sample;
  for (auto& [name, own] : of_names) {
    if (sampling == Sampling::across_scores) deal_across_scores(detections, own);
    own.resize(std::min<std::size_t>(own.size(), count));
    std::ranges::sort(own, {}, lot);
    sample.insert(sample.end(), own.begin(), own.end());
  }
  return sample;
}

std::string table_with_verdicts(const Detections& detections, const std::filesystem::path& table,
                                const LabelReading& reading, const std::optional<std::vector<int>>& sample) {
  std::unordered_map<int, const Detection*> of_lines;
  const auto note = [&](const Detection& row) {
    if (row.line == 0)
      throw FileError("use", table.string(), "it is no table with a header, and so has no place for verdicts");
    of_lines.emplace(row.line, &row);
  };
  if (sample) {
    for (const int index : *sample) note(detections.rows[index]);
  } else {
    std::ranges::for_each(detections.rows, note);
  }

  // The rows of other recordings stay as they are.
  const auto cells_of = [&](int line) -> std::optional<std::vector<std::string>> {
    const auto found = of_lines.find(line);
    if (found == of_lines.end()) return sample ? std::nullopt : std::optional(std::vector<std::string>());
    const Detection& row = *found->second;
    return {{name_of(row.verdict), row.true_name != Detection::none ? detections.names[row.true_name] : std::string()}};
  };
  return with_further_columns(table, reading, {verdict_column, renamed_column}, cells_of);
}

}  // namespace hopscope
