#include <algorithm>

#include "engine/base/progress.hpp"
#include "engine/labels/columns.hpp"
#include "engine/labels/table_reader.hpp"

namespace hopscope {

std::string write_rows(const FoundTable& table, const std::vector<std::string>& names,
                       const FurtherCells& cells_of_line, const std::stop_token& stop) {
  const char separator = table.rows.separator() == ' ' ? '\t' : table.rows.separator();
  std::string text;
  const auto add_row = [&](const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) text.append(table::quote(cell, separator)) += separator;
    text.back() = '\n';
  };

  const bool has_own_header = !std::ranges::all_of(table.repeated, &std::string::empty);
  table::Row header{.cells = has_own_header ? table.repeated : table.header.value().cells};
  std::vector<std::size_t> places;
  for (const std::string& name : names) {
    places.push_back(std::min(find_column(header, {key_of(name)}), header.cells.size()));
    if (places.back() == header.cells.size()) header.cells.push_back(name);
  }
  add_row(header.cells);

  table::RowReader rows = table.rows;
  while (auto row = rows.next()) {
    throw_if_stopped(stop);
    const auto further = row->cells != table.repeated ? cells_of_line(row->line) : std::nullopt;
    if (!further) continue;
    row->cells.resize(header.cells.size());
    for (std::size_t index = 0; index < further->size(); ++index)
      row->cells[places[index]] = table::guard_formula((*further)[index]);
    add_row(row->cells);
  }
  return text;
}

}  // namespace hopscope
