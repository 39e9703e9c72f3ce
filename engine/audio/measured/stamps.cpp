#include "engine/audio/measured/stamps.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "engine/audio/metadata/start_time.hpp"

namespace hopscope::measured {
namespace {

/// Up to three whole numbers with one of these marks between them.
struct NumberRun {
  std::array<unsigned, 3> values{};
  std::array<std::ptrdiff_t, 3> digits{};
  int count = 0;
  std::string_view rest;

  NumberRun(std::string_view text, std::string_view marks) : rest(text) {
    for (; count < 3; ++count) {
      if (count > 0 && (rest.empty() || marks.find(rest.front()) == std::string_view::npos)) break;
      const std::string_view from = rest.substr(count > 0 ? 1 : 0);
      const auto [end, error] = std::from_chars(from.data(), from.data() + from.size(), values.at(count));
      if (error != std::errc() || end - from.data() > 4) break;
      digits.at(count) = end - from.data();
      rest = from.substr(end - from.data());
    }
  }
};

bool take_date(std::string_view& text, DateOrder order, Stamp& stamp) {
  const NumberRun run(text, "-/.");
  // A year of two digits needs a time after it, or 1.2.10 would be a date.
  const bool has_short_year = run.digits[2] == 2 && run.digits[0] <= 2 && !run.rest.empty();
  if (run.count < 3 || (run.digits[0] != 4 && run.digits[2] != 4 && !has_short_year)) return false;
  auto [day, month, year] = run.values;
  if (run.digits[0] == 4) {
    std::swap(day, year);
  } else if (order == DateOrder::month_first) {
    std::swap(day, month);
  }
  if (month > 12 || day > 31) return false;
  const auto date = StartTime::of({int(year) + (has_short_year ? 2000 : 0), int(month), int(day)});
  if (!date) return false;
  stamp.seconds = static_cast<double>(date->day.value()) * StartTime::seconds_per_day;
  text = trim(run.rest.substr(run.rest.starts_with('T') || run.rest.starts_with('_') ? 1 : 0));
  return true;
}

bool take_time_of_day(std::string_view& text, Stamp& stamp) {
  const NumberRun run(text, ":");
  if (run.count < 2 || run.digits[1] != 2) return false;
  text = run.rest;
  double fraction = 0;
  const bool has_fraction = text.starts_with('.') || text.starts_with(',') || text.starts_with(':');
  if (has_fraction) {
    double weight = 1;
    for (text.remove_prefix(1); !text.empty() && text.front() >= '0' && text.front() <= '9'; text.remove_prefix(1))
      fraction += (text.front() - '0') * (weight /= 10);
  }
  auto [hours, minutes, seconds] = run.values;
  if (run.count == 2 && has_fraction) seconds = std::exchange(minutes, std::exchange(hours, 0));  // 59:58.5

  text = trim(text);
  if (const std::string half = to_lower(text.substr(0, 3)); half == "am" || half == "pm") {
    hours = hours % 12 + (half == "pm" ? 12 : 0);
    text = {};
  }
  stamp.seconds += 3600.0 * hours + 60.0 * minutes + seconds + fraction;
  return true;
}

}  // namespace

std::optional<Stamp> Stamp::parse(std::string_view cell, DateOrder order) {
  Stamp stamp;
  stamp.has_date = take_date(cell, order, stamp);
  stamp.has_time = take_time_of_day(cell, stamp);
  if (stamp.has_time && !cell.empty()) {
    const bool is_utc = cell == "Z" || cell == "UTC";
    stamp.utc_offset_min = is_utc ? 0 : take_utc_offset(cell);
    if (is_utc) cell = {};
    stamp.seconds -= 60.0 * stamp.utc_offset_min.value_or(0);
  }
  return cell.empty() && (stamp.has_date || stamp.has_time) ? std::optional(stamp) : std::nullopt;
}

std::optional<Stamp> Stamp::parse_in_any_order(std::string_view cell) {
  const auto stamp = parse(cell, DateOrder::day_first);
  return stamp ? stamp : parse(cell, DateOrder::month_first);
}

}  // namespace hopscope::measured
