#include "engine/audio/metadata/start_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace hopscope {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::min(text.size(), text.find_first_not_of("0123456789"));
}

int take_digits(std::string_view& text, std::size_t count) {
  int value = 0;
  for (const char digit : text.substr(0, count)) value = 10 * value + (digit - '0');
  text.remove_prefix(count);
  return value;
}

}  // namespace

const char* words_for(TimeSource source) {
  constexpr std::array words{"you",
                             "GUANO",
                             "the wamd chunk",
                             "the HARP header",
                             "AudioMoth's comment",
                             "FLAC comments",
                             "SoundTrap's log",
                             "the bext chunk",
                             "SigMF",
                             "the receiver",
                             "the time column",
                             "the file's name"};
  return words.at(static_cast<std::size_t>(source));
}

std::optional<StartTime> StartTime::of(const Fields& fields) {
  using namespace std::chrono;
  const year_month_day date(year(fields.year), month(fields.month), std::chrono::day(fields.day));
  const double clock_s = fields.hour * 3600 + fields.minute * 60 + fields.second;
  if (!date.ok() || fields.year < 1800 || fields.minute > 59 || fields.second >= 61 || clock_s > seconds_per_day)
    return std::nullopt;
  return StartTime{.day = sys_days(date).time_since_epoch().count()}.later_by(clock_s);
}

std::optional<StartTime> take_time(std::string_view& text, std::string_view pattern) {
  if (text.size() < pattern.size()) return std::nullopt;
  constexpr std::string_view letters = "YMDhmsy";
  std::array<int, letters.size()> values{};
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_digit = text[at] >= '0' && text[at] <= '9';
    const std::size_t field = letters.find(pattern[at]);
    if (field == std::string_view::npos ? is_digit || (pattern[at] != '?' && pattern[at] != text[at]) : !is_digit)
      return std::nullopt;
    if (is_digit) values.at(field) = 10 * values.at(field) + (text[at] - '0');
  }

  const auto [year, month, day, hour, minute, second, short_year] = values;
  const bool has_short_year = pattern.find('y') != std::string_view::npos;
  const auto time = StartTime::of({has_short_year ? 2000 + short_year : year, month, day, hour, minute, 1.0 * second});
  if (time) text.remove_prefix(pattern.size());
  return time;
}

std::optional<int> take_utc_offset(std::string_view& text) {
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string_view rest = text.substr(1);
  const std::size_t digits = leading_digits(rest);
  if (digits != 1 && digits != 2 && digits != 4) return std::nullopt;

  const int hours = take_digits(rest, std::min<std::size_t>(digits, 2));
  if (digits < 4 && rest.starts_with(':')) rest.remove_prefix(rest.starts_with(": ") ? 2 : 1);
  const int minutes = take_digits(rest, std::min<std::size_t>(leading_digits(rest), 2));
  constexpr int most_hours = 14;
  if (hours > most_hours || minutes > 59) return std::nullopt;
  const int sign = std::exchange(text, rest).starts_with('-') ? -1 : 1;
  return sign * (60 * hours + minutes);
}

double take_decimals(std::string_view& text) {
  const std::size_t digits = text.starts_with('.') ? leading_digits(text.substr(1)) : 0;
  if (digits == 0) return 0;
  const double decimals = to_number(fmt::format("0{}", text.substr(0, digits + 1))).value_or(0);
  text.remove_prefix(digits + 1);
  return decimals;
}

std::optional<StartTime> StartTime::parse(std::string_view text) {
  text = trim(text);
  std::optional<StartTime> time;
  for (const char* pattern : {"YYYY-MM-DD?hh:mm:ss", "YYYY-MM-DD?hh:mm", "YYYYMMDD?hhmmss"}) {
    if (!time) time = take_time(text, pattern);
  }
  if (!time) return std::nullopt;

  time->seconds_of_day += take_decimals(text);
  text = trim(text);
  time->utc_offset_min = text == "Z" ? 0 : take_utc_offset(text);
  return text.empty() || text == "Z" ? time : std::nullopt;
}

StartTime StartTime::later_by(double seconds) const {
  StartTime later = *this;
  const double total_s = std::round((seconds_of_day + seconds) * 1e6) / 1e6;
  const double days = std::floor(total_s / seconds_per_day);
  later.seconds_of_day = total_s - days * seconds_per_day;
  if (day) later.day = *day + std::llround(days);
  return later;
}

StartTime StartTime::in_zone_of(const StartTime& other) const {
  if (!utc_offset_min || !other.utc_offset_min) return *this;
  StartTime moved = later_by(60.0 * (*other.utc_offset_min - *utc_offset_min));
  moved.utc_offset_min = other.utc_offset_min;
  return moved;
}

double StartTime::seconds_since(const StartTime& other) const {
  const int zones_min = utc_offset_min && other.utc_offset_min ? *utc_offset_min - *other.utc_offset_min : 0;
  return static_cast<double>(day.value() - other.day.value()) * seconds_per_day +
         (seconds_of_day - other.seconds_of_day) - 60.0 * zones_min;
}

std::string StartTime::text() const {
  const auto micros = std::llround(seconds_of_day * 1e6);
  const auto whole = micros / 1'000'000;
  auto clock = fmt::format("{:02}:{:02}:{:02}.{:06}", whole / 3600, whole / 60 % 60, whole % 60, micros % 1'000'000);
  clock.erase(micros % 1'000'000 == 0 ? 8 : clock.find_last_not_of('0') + 1);
  if (!day) return clock;

  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(*day))};
  return fmt::format("{:04}-{:02}-{:02}T{}", int(date.year()), unsigned(date.month()), unsigned(date.day()), clock);
}

std::string StartTime::offset_text() const { return utc_offset_min ? utc_offset_text(*utc_offset_min) : ""; }

std::string utc_offset_text(int minutes) {
  return fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
}

}  // namespace hopscope
