#include "engine/tables/csv.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "engine/base/table.hpp"

namespace hopscope {

CsvText& CsvText::text(std::string_view cell) {
  text_.append(table::quote(table::guard_formula(cell), ',')) += ',';
  return *this;
}

CsvText& CsvText::number(double value, int decimals) {
  if (std::isfinite(value)) {
    std::array<char, 340> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): enough for any double.
    text_.append(digits.data(),
                 std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr);
  }
  text_ += ',';
  return *this;
}

void CsvText::end_row() { text_.back() = '\n'; }

std::string CsvText::take() { return std::exchange(text_, {}); }

}  // namespace hopscope
