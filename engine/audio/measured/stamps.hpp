#pragma once

#include <optional>
#include <string_view>

namespace hopscope::measured {

/// Of a date such as 03/04/2024. One that starts with its year has only one order.
enum class DateOrder { day_first, month_first };

/// A cell with a date, a time of day, or both.
struct Stamp {
  double seconds = 0;  ///< Since 1970, or since midnight without a date. In UTC where it has a zone.
  bool has_date = false;
  bool has_time = false;
  std::optional<int> utc_offset_min = std::nullopt;

  static std::optional<Stamp> parse(std::string_view cell, DateOrder order);
  static std::optional<Stamp> parse_in_any_order(std::string_view cell);
};

}  // namespace hopscope::measured
