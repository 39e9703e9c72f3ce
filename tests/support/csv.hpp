#pragma once

#include <map>

#include "engine/base/table.hpp"

namespace hopscope::test {

/// A CSV's rows, each by its columns' names.
inline std::vector<std::map<std::string, std::string>> csv_rows(const std::string& text) {
  table::RowReader reader(text, ',');
  const table::Row header = reader.next().value();
  std::vector<std::map<std::string, std::string>> rows;
  while (const auto row = reader.next()) {
    auto& named = rows.emplace_back();
    for (std::size_t index = 0; index < header.cells.size(); ++index) named[header.cells[index]] = row->cell(index);
  }
  return rows;
}

}  // namespace hopscope::test
