#include "engine/measure/measurement_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/format.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/measure/figure_fields.hpp"
#include "engine/tables/csv.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {

namespace {

/// Those columns come last, with their unit.
bool is_amplitude(const FigureField& field) { return field.kind == FigureField::Kind::amplitude; }

}  // namespace

void MeasurementTable::add_columns(const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    if (column != "file" && std::ranges::count(extra_columns_, column) == 0) extra_columns_.push_back(column);
  }
}

Warnings MeasurementTable::add(const Input& input, const Analysis& analysis, double a4_hz,
                               const std::vector<MeasuredLabel>& measured,
                               const std::vector<std::string>& extra_columns, const std::string& table_name) {
  add_columns(extra_columns);
  std::vector<LabelEntry> labels;
  labels.reserve(measured.size());
  for (const MeasuredLabel& one : measured) labels.push_back({.label = one.label});
  const std::vector<double> intervals = intervals_s(labels, input);
  const auto shared = std::make_shared<const Shared>(Shared{analysis, a4_hz, input.recording->rate_hz()});

  Warnings problems;
  for (std::size_t index = 0; index < measured.size(); ++index) {
    const MeasuredLabel& one = measured[index];
    if (!one.problem.empty()) {
      problems.push_back(fmt::format("Label {} ('{}'){}{}", index + 1, one.label->text,
                                     table_name.empty() ? "" : " of '" + table_name + "'", one.problem));
      continue;
    }
    if (one.label->verdict != Verdict::none) add_columns({verdict_column});
    const Timeline* timeline = timeline_of(input);
    const double start_s = one.figures.box.start_s;
    FilePlace place = file_at(input, timeline != nullptr ? timeline->start_s(segment_of(*one.label, *timeline)) : 0);
    rows_.push_back({one, shared, std::move(place.file), place.start_s, moment_text(input, start_s),
                     zone_text(input, start_s), intervals[index]});
  }
  return problems;
}

void MeasurementTable::append(MeasurementTable other) {
  add_columns(other.extra_columns_);
  std::ranges::move(other.rows_, std::back_inserter(rows_));
}

std::vector<std::string> MeasurementTable::columns() const {
  std::vector<std::string> names{"file", "start_time", "label", "channel"};
  for (const FigureField& field : figure_fields()) {
    if (!is_amplitude(field)) names.emplace_back(field.name);
  }
  names.insert(names.end(),
               {"interval_s", "peak_note", "peak_db", "level_unit", "size", "hop", "window", "utc_offset"});
  names.insert(names.end(), further_columns_.begin(), further_columns_.end());
  for (const FigureField& field : figure_fields()) {
    if (is_amplitude(field)) names.emplace_back(field.name);
  }
  names.emplace_back("unit");
  for (std::string name : extra_columns_) {
    while (name.empty() || std::ranges::count(names, name) > 0) name.insert(0, "label_");
    names.push_back(name);
  }
  return names;
}

std::vector<MeasurementTable::Cell> MeasurementTable::row(std::size_t index) const {
  const Row& row = rows_.at(index);
  const auto& [analysis, a4_hz, rate_hz] = *row.shared;
  const SoundFigures& figures = row.measured.figures;
  const Label& label = *row.measured.label;
  const auto add_figure = [&](const FigureField& field, std::vector<Cell>& cells) {
    const double value = field.of(figures, row.file_start_s);
    cells.emplace_back(value, field.decimals_for(value, row.shared->rate_hz));
  };

  std::vector<Cell> cells{{row.file}, {row.start_time}, {label.text}, {to_string(row.measured.channel)}};
  for (const FigureField& field : figure_fields()) {
    if (!is_amplitude(field)) add_figure(field, cells);
  }
  cells.emplace_back(row.interval_s, decimals_of_seconds(rate_hz));
  cells.emplace_back(figures.is_complex ? "" : format_note(figures.peak.hz, a4_hz));
  cells.emplace_back(figures.peak_level_db(), 3);
  cells.emplace_back(figures.level_unit());
  cells.emplace_back(analysis.size, 0);
  cells.emplace_back(analysis.nominal_hop(), 0);
  cells.emplace_back(to_string(analysis.window));
  cells.emplace_back(row.utc_offset);
  for (const std::string& column : further_columns_) cells.emplace_back(row.measured.further(column), 3);
  for (const FigureField& field : figure_fields()) {
    if (is_amplitude(field)) add_figure(field, cells);
  }
  cells.emplace_back(figures.amplitude_unit());
  for (const std::string& column : extra_columns_) {
    const std::string cell = label.extra.contains(column) ? label.extra.at(column) : "";
    cells.emplace_back(column == verdict_column && label.verdict != Verdict::none ? name_of(label.verdict) : cell);
  }
  return cells;
}

std::string MeasurementTable::csv() const {
  CsvText csv;
  for (const std::string& name : columns()) csv.text(name);
  csv.end_row();
  for (std::size_t index = 0; index < rows(); ++index) {
    for (const auto& [text, number, decimals] : row(index)) {
      if (number) {
        csv.number(*number, decimals);
      } else {
        csv.text(text);
      }
    }
    csv.end_row();
  }
  return csv.take();
}

}  // namespace hopscope
