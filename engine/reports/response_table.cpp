#include "engine/reports/response_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/file.hpp"
#include "engine/labels/table.hpp"

namespace hopscope {

Response read_response(const std::filesystem::path& path) {
  constexpr std::int64_t most_bytes = 1 << 20;
  constexpr double largest_db = 90;
  const File file = File::open(path);
  if (file.size() > most_bytes) throw FileError("read", file.name(), "a frequency response may have at most 1 MiB");
  const std::string text = to_utf8(file.read_text(0, file.size()));
  const auto appears = [&](char separator) { return text.find(separator) != std::string::npos; };
  constexpr std::array separators{'\t', ';', ',', ' '};
  const auto* const found = std::ranges::find_if(separators, appears);
  const table::RowReader first(text, found != separators.end() ? *found : ',');

  table::Numbers numbers(first.separator());
  for (table::RowReader rows = first; const auto row = rows.next();) {
    for (const std::string& cell : row->cells) numbers.observe(cell);
  }
  Response response;
  double unit_hz = 1;
  for (table::RowReader rows = first; const auto row = rows.next();) {
    const auto hz = numbers.read(row->cell(0));
    const auto db = numbers.read(row->cell(1));
    const auto fail = [&](const char* cause) {
      return FileError("read", file.name(), fmt::format("line {} {}", row->line, cause));
    };
    if (response.points.empty() && !table::Numbers::is_numeric(row->cell(0))) {
      if (to_lower(row->cell(0)).find("khz") != std::string::npos) unit_hz = 1000;
      continue;
    }
    if (!hz || !db || *hz < 0) throw fail("needs a frequency and a level in dB");
    if (std::abs(*db) > largest_db) throw fail("is past 90 dB; give the deviation from the calibration");
    response.points.push_back({*hz * unit_hz, *db});
  }
  if (response.points.empty()) throw FileError("read", file.name(), "it has no rows of frequency and dB");
  std::ranges::stable_sort(response.points, {}, &Response::Point::hz);
  return response;
}

}  // namespace hopscope
