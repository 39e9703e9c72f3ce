#include "engine/survey/detections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/hash.hpp"
#include "engine/labels/columns.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {

/// Empty where there is none.
std::string score_column_among(const std::vector<std::string>& columns) {
  const auto rank = [](const std::string& column) { return rank_as_score(column).value_or(1000); };
  const auto best = std::ranges::min_element(columns, {}, rank);
  return best != columns.end() && rank_as_score(*best) ? *best : "";
}

std::optional<double> number_in_cell(const Label& label, const std::string& column) {
  const auto cell = label.extra.find(column);
  if (cell == label.extra.end()) return std::nullopt;
  std::string text = cell->second;
  std::ranges::replace(text, ',', '.');
  // A spreadsheet may show a confidence in per cent.
  if (!text.ends_with('%')) return to_number(text);
  const auto percent = to_number(trim(text.substr(0, text.size() - 1)));
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

void add_detection(const Label& label, LabelId id, const std::string& score_column, const FrequencyAxis& axis,
                   Detections& detections) {
  const auto renamed = label.extra.find(renamed_column);
  const bool is_renamed = renamed != label.extra.end();
  detections.rows.push_back({.box = label.box(axis),
                             .id = id,
                             .score = static_cast<float>(number_in_cell(label, score_column).value_or(NAN)),
                             .name = detections.index_of(label.text),
                             .true_name = is_renamed ? detections.index_of(renamed->second) : Detection::none,
                             .channel = label.channel,
                             .line = static_cast<int>(number_in_cell(label, line_column).value_or(0)),
                             .verdict = is_renamed ? Verdict::rejected : label.verdict});
}

/// Text from a web page or a spreadsheet may hold no-break spaces, which look like plain ones.
std::string with_plain_spaces(std::string name) {
  for (const std::string_view space : {"\u00A0", "\u202F"}) {
    for (auto at = name.find(space); at != std::string::npos; at = name.find(space))
      name.replace(at, space.size(), " ");
  }
  return std::string(trim(name));
}

LabelId id_of_row(const Label& row, const Input& input) {
  const Timeline* const timeline = timeline_of(input);
  const std::size_t segment = timeline != nullptr ? segment_of(row, *timeline) : 0;
  const double start_s = timeline != nullptr ? timeline->file_s(segment, row.start_s, false) : row.start_s;
  const std::string file = timeline != nullptr ? to_utf8(timeline->segments()[segment].file.name()) : input.spec.name();
  return LabelId{stable_hash(fmt::format("row {} {} {:.0f} {} {}", std::llround(start_s * 1e4), row.channel,
                                         row.low_hz.value_or(0), row.text, file))};
}

}  // namespace

Detections Detections::of_labels(const LabelList& labels, const FrequencyAxis& axis) {
  Detections detections;
  detections.rows.reserve(labels.entries.size());
  const std::string column = score_column_among(labels.columns.extra);
  for (const auto& [id, label] : labels.entries) add_detection(*label, id, column, axis, detections);
  return detections;
}

Detections Detections::of_table(const LabelSet& set, const Input& input) {
  Detections detections;
  detections.rows.reserve(set.labels.size());
  const std::string column = score_column_among(set.extra_columns);
  const FrequencyAxis axis = input.recording->frequencies();
  for (const Label& label : set.labels) add_detection(label, id_of_row(label, input), column, axis, detections);
  return detections;
}

Detections Detections::read(const Input& input, const std::filesystem::path& table, LabelReading reading,
                            Warnings& warnings, const std::stop_token& stop) {
  reading.kept_cells = KeptCells::of_detections;
  return of_table(read_labels_for(input, table, reading, warnings, stop), input);
}

int Detections::index_of(const std::string& name) {
  if (const auto known = index_of_name_.find(name); known != index_of_name_.end()) return known->second;
  const auto [entry, is_new] = index_of_name_.try_emplace(with_plain_spaces(name), static_cast<int>(names.size()));
  if (is_new) names.push_back(entry->first);
  return entry->second;
}

void Detections::append(const Detections& others) {
  for (Detection row : others.rows) {
    row.name = index_of(others.names[row.name]);
    if (row.true_name != Detection::none) row.true_name = index_of(others.names[row.true_name]);
    rows.push_back(row);
  }
}

bool Detections::has_scores() const {
  return std::ranges::any_of(rows, [](const Detection& row) { return !std::isnan(row.score); });
}

}  // namespace hopscope
