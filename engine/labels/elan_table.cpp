#include <algorithm>

#include "engine/labels/columns.hpp"
#include "engine/labels/elan.hpp"
#include "engine/labels/file_columns.hpp"
#include "engine/labels/table_reader.hpp"

namespace hopscope {
namespace {

/// ELAN's name for the form of this time; null for any other text.
const char* time_form_of(std::string_view cell) {
  if (cell.empty() || cell.find_first_not_of("0123456789:.") != std::string_view::npos) return nullptr;
  const auto colons = std::ranges::count(cell, ':');
  if (colons > 0) return colons == 2 ? "hh:mm:ss.ms" : "PAL";
  return cell.find('.') != std::string_view::npos ? "ss.msec" : "msec";
}

/// Leaves out the lines that name the media.
std::vector<table::Row> first_rows(table::RowReader rows) {
  constexpr std::size_t most_rows = 50;
  std::vector<table::Row> found;
  for (auto row = rows.next(); row && found.size() < most_rows; row = rows.next()) {
    if (!found.empty() || !row->cell(0).starts_with('#')) found.push_back(std::move(*row));
  }
  return found;
}

bool is_time_column(std::string_view name) {
  const std::string key = key_of(name);
  return key.starts_with("begintime") || key.starts_with("endtime") ||
         (key.starts_with("duration") && name.find(" - ") != std::string_view::npos);
}

}  // namespace

std::optional<table::Row> header_of_elan_export(const table::RowReader& reader) {
  const std::vector<table::Row> rows = first_rows(reader);
  if (rows.empty() || looks_like_time(rows.front().cell(0))) return std::nullopt;
  const table::Row& first = rows.front();
  const auto all_have_form = [&](std::size_t column, std::string_view form) {
    return std::ranges::all_of(rows, [&](const table::Row& row) {
      return time_form_of(row.cell(column)) != nullptr && time_form_of(row.cell(column)) == form;
    });
  };

  table::Row header{.line = first.line, .cells = {"Tier"}};
  const bool has_participant = time_form_of(first.cell(1)) == nullptr;
  if (has_participant) header.cells.emplace_back("Participant");

  // The start comes in each chosen form, then the end, and perhaps the duration.
  std::vector<std::string> forms;
  for (std::size_t column = header.cells.size(); time_form_of(first.cell(column)) != nullptr; ++column) {
    if (std::ranges::count(forms, time_form_of(first.cell(column))) > 0) break;
    forms.emplace_back(time_form_of(first.cell(column)));
  }
  int groups = 0;
  for (const char* group : {"Begin Time - ", "End Time - ", "Duration - "}) {
    std::size_t column = header.cells.size();
    if (forms.empty() ||
        !std::ranges::all_of(forms, [&](const std::string& form) { return all_have_form(column++, form); }))
      break;
    for (const std::string& form : forms) header.cells.push_back(group + form);
    ++groups;
  }

  // A name, a start and an end alone could come from anywhere.
  const bool is_distinct = groups >= 2 && (forms.size() > 1 || forms.front() == "hh:mm:ss.ms" ||
                                           (has_participant && (groups == 3 || first.cell(1).empty())));
  if (!is_distinct) return std::nullopt;
  header.cells.insert(header.cells.end(), {"Annotation", "File", "File Path"});
  return header;
}

bool is_elan_header(const table::Row& header) {
  return std::ranges::any_of(header.cells, [](const std::string& name) { return name.starts_with("Begin Time - "); });
}

LabelSet with_elan_tiers(const LabelSet& rows) {
  const bool has_tier_column = std::ranges::count(rows.extra_columns, "Tier") > 0;
  LabelSet set{.extra_columns = {tier_column}};
  std::vector<std::string> tier_columns;
  if (!rows.text_column.empty()) tier_columns.push_back(rows.text_column);
  for (const std::string& name : rows.extra_columns) {
    const auto has_cell = [&](const Label& row) { return row.extra.contains(name); };
    if (is_time_column(name) || name == "Tier" || std::ranges::none_of(rows.labels, has_cell)) continue;
    (has_tier_column || names_file(name) ? set.extra_columns : tier_columns).push_back(name);
  }

  for (const Label& row : rows.labels) {
    Label label{.start_s = row.start_s, .end_s = row.end_s};
    for (const std::string& name : set.extra_columns) {
      if (row.extra.contains(name)) label.extra[name] = row.extra.at(name);
    }
    for (const std::string& name : tier_columns) {
      label.text = name == rows.text_column ? row.text : (row.extra.contains(name) ? row.extra.at(name) : "");
      label.extra[tier_column] = has_tier_column && row.extra.contains("Tier") ? row.extra.at("Tier") : name;
      if (has_tier_column || !label.text.empty()) set.labels.push_back(label);
    }
  }
  return set;
}

}  // namespace hopscope
