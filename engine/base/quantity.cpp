#include "engine/base/quantity.hpp"

#include <cmath>

#include "engine/base/decades.hpp"

namespace hopscope {
namespace {

struct UnitName {
  Quantity quantity;
  std::string_view name;  ///< Matched in any case if it is written in lower case here.
  int decades = 0;
  double factor = 1;
};

constexpr std::array unit_names{UnitName{Quantity::frequency, "hz"},    UnitName{Quantity::frequency, "khz", 3},
                                UnitName{Quantity::frequency, "k", 3},  UnitName{Quantity::frequency, "MHz", 6},
                                UnitName{Quantity::frequency, "M", 6},  UnitName{Quantity::frequency, "ghz", 9},
                                UnitName{Quantity::frequency, "G", 9},  UnitName{Quantity::time, "s"},
                                UnitName{Quantity::time, "ms", -3},     UnitName{Quantity::time, "us", -6},
                                UnitName{Quantity::time, "µs", -6},     UnitName{Quantity::time, "min", 0, 60},
                                UnitName{Quantity::time, "h", 0, 3600}, UnitName{Quantity::level, "db"},
                                UnitName{Quantity::level, "dbfs"},      UnitName{Quantity::samples, "k", 0, 1024}};

}  // namespace

std::optional<double> to_quantity(std::string_view text, Quantity quantity) {
  if (const auto plain = to_number(text)) return plain;
  text = trim(text);
  for (const UnitName& unit : unit_names) {
    if (unit.quantity != quantity || !(text.ends_with(unit.name) || to_lower(text).ends_with(unit.name))) continue;
    const std::string digits(trim(text.substr(0, text.size() - unit.name.size())));
    const auto number = to_number(digits);
    if (!number) continue;

    // By way of an exponent, 16.1k is exactly 16100, which a product would miss.
    const double scaled =
        to_number(digits + 'e' + std::to_string(unit.decades)).value_or(*number * power_of_ten(unit.decades));
    if (std::isfinite(scaled * unit.factor)) return scaled * unit.factor;
  }
  return std::nullopt;
}

double parse_quantity(std::string_view text, Quantity quantity, const Phrase& what, double low, double high) {
  const auto value = to_quantity(text, quantity);
  return value && *value >= low && *value <= high ? *value : parse_number(text, what, low, high);
}

std::int64_t parse_whole_quantity(std::string_view text, Quantity quantity, const Phrase& what, std::int64_t low,
                                  std::int64_t high) {
  const auto value = to_quantity(text, quantity);
  const bool fits = value && *value == std::floor(*value) && *value >= static_cast<double>(low) &&
                    *value <= static_cast<double>(high);
  return fits ? static_cast<std::int64_t>(*value) : parse_integer(text, what, low, high);
}

}  // namespace hopscope
