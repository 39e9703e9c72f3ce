#pragma once

#include "engine/base/table.hpp"
#include "engine/labels/exchange.hpp"

/// From a table's rows to labels, once it is known where the rows start and what parts their cells.
namespace hopscope {

struct FoundTable {
  table::RowReader rows;             ///< At the first row of labels.
  std::optional<table::Row> header;  ///< Without one, the rows are Audacity's.

  std::vector<std::string> repeated = {};  ///< The header as the file has it, which joined tables repeat.
};

/// Throws FileError naming the file, the line and the cause; or Cancelled.
LabelSet read_rows(const FoundTable& table, const std::string& file_name, const LabelReading& reading);

/// See with_further_columns. The table needs a header.
std::string write_rows(const FoundTable& table, const std::vector<std::string>& names,
                       const FurtherCells& cells_of_line, const std::stop_token& stop);

/// A number, or a time such as 1:30.5.
bool looks_like_time(std::string_view cell);

}  // namespace hopscope
