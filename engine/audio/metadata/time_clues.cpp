#include "engine/audio/metadata/time_clues.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/audio/containers/layout.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/file.hpp"
#include "engine/platform/file_stamp.hpp"

namespace hopscope {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text.front()); }
bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }
bool ends_word(std::string_view rest) {
  return rest.empty() || std::isalnum(static_cast<unsigned char>(rest.front())) == 0;
}

/// From 1970 to 2099. Other digits that look like a date are taken for a counter.
bool is_likely(const std::optional<StartTime>& time) { return time && time->day >= 0 && time->day < 47482; }

/// The first AudioMoth firmware names files by the Unix time in hexadecimal. Without a letter, that could be a counter.
std::optional<StartTime> time_in_hexadecimal(std::string_view stem) {
  constexpr std::uint32_t from_2016 = 0x5685C180;
  constexpr std::uint32_t to_2038 = 0x7FFFFFFF;
  std::uint32_t unix_s = 0;
  const char* const end = stem.data() + stem.size();
  if (stem.size() != 8 || is_number(stem) || std::from_chars(stem.data(), end, unix_s, 16).ptr != end)
    return std::nullopt;
  if (unix_s < from_2016 || unix_s > to_2038) return std::nullopt;
  return StartTime{.day = 0, .utc_offset_min = 0}.later_by(unix_s);
}

/// SERIAL.yyMMddHHmmss
std::optional<StartTime> time_in_soundtrap_name(std::string_view stem) {
  const std::size_t dot = stem.find('.');
  if (dot == std::string_view::npos || !is_number(stem.substr(0, dot))) return std::nullopt;
  stem.remove_prefix(dot + 1);
  const auto time = take_time(stem, "yyMMDDhhmmss");
  return starts_with_digit(stem) ? std::nullopt : time;
}

/// Where the year comes last, only if it does not matter, or is plain, which is the day and which the month.
std::optional<StartTime> take_time_before_date(std::string_view& text) {
  std::string_view after_day_first = text;
  std::string_view after_month_first = text;
  const auto day_first = take_time(after_day_first, "hhmm-DDMMYYYY");
  const auto month_first = take_time(after_month_first, "hhmm-MMDDYYYY");
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  text = day_first ? after_day_first : after_month_first;
  return day_first ? day_first : month_first;
}

/// A date and a time, with a word or a few signs between them: "2024-06-01-birdnet-05:30:00", "2024-06-01 at 5.30.00".
std::optional<StartTime> take_time_after_words(std::string_view& text) {
  constexpr std::size_t longest_words = 12;
  for (const std::string_view date : {"YYYY?MM?DD", "YYYYMMDD"}) {
    const std::size_t clock_at = text.find_first_of("0123456789", date.size());
    if (clock_at == std::string_view::npos || clock_at == date.size() || clock_at > date.size() + longest_words)
      continue;

    // Without the words, and with both digits of the hour.
    const bool has_short_hour = !starts_with_digit(text.substr(clock_at + 1));
    const std::string joined =
        fmt::format("{}_{}{}", text.substr(0, date.size()), has_short_hour ? "0" : "", text.substr(clock_at));
    std::string_view rest = joined;
    auto time = take_time(rest, std::string(date) + "_hh?mm?ss");
    // Six digits after a word may well be a counter.
    const bool has_word = std::ranges::any_of(text.substr(date.size(), clock_at - date.size()),
                                              [](unsigned char c) { return std::isalpha(c) != 0; });
    if (!time && !has_word && !has_short_hour) time = take_time(rest, std::string(date) + "_hhmmss");
    if (!time) continue;
    text.remove_prefix(text.size() - rest.size());
    return time;
  }
  return std::nullopt;
}

/// Takes a word, in any case, and the sign or space before it.
bool take_word(std::string_view& rest, std::string_view word) {
  constexpr std::string_view narrow_space = "\u202F";  // macOS puts it before AM and PM.
  std::string_view after = rest;
  if (after.starts_with(narrow_space)) after.remove_prefix(narrow_space.size());
  if (after.find_first_of("_- .") == 0) after.remove_prefix(1);
  if (to_lower(after.substr(0, word.size())) != word || !ends_word(after.substr(word.size()))) return false;
  rest = after.substr(word.size());
  return true;
}

/// After an hour that a 12-hour clock does not have, those letters mean something else.
void take_half_of_day(std::string_view& rest, StartTime& time) {
  constexpr double hour_s = 3600;
  if (time.seconds_of_day < hour_s || time.seconds_of_day >= 13 * hour_s) return;
  const bool is_pm = take_word(rest, "pm") || take_word(rest, "p.m");
  if (is_pm || take_word(rest, "am") || take_word(rest, "a.m"))
    time.seconds_of_day = std::fmod(time.seconds_of_day, 12 * hour_s) + (is_pm ? 12 * hour_s : 0);
}

/// "_UTC", "_UTC+2" or " GMT-03:30". False where the offset cannot be read.
bool take_named_zone(std::string_view& rest, StartTime& time) {
  if (!take_word(rest, "utc") && !take_word(rest, "gmt")) return true;
  const bool has_offset = rest.find_first_of("+-") == 0 && starts_with_digit(rest.substr(1));
  time.utc_offset_min = has_offset ? take_utc_offset(rest) : 0;
  return time.utc_offset_min && !starts_with_digit(rest);
}

/// Takes what may follow a name's time: decimals, AM or PM, and a zone. False where that leaves its meaning in
/// doubt.
bool take_details(std::string_view& rest, StartTime& time) {
  std::string_view after = rest;
  const double decimals = take_decimals(after);
  if (ends_word(after)) {
    time.seconds_of_day += decimals;
    rest = after;
  }
  // Milliseconds, or microseconds if a zone follows. Six digits alone may be a counter or the time of the end.
  const std::string_view digits =
      rest.starts_with('_') ? rest.substr(1, rest.find_first_not_of("0123456789", 1) - 1) : "";
  const std::string_view after_digits = rest.substr(digits.empty() ? 0 : 1 + digits.size());
  if ((digits.size() == 3 && ends_word(after_digits)) ||
      (digits.size() == 6 && after_digits.find_first_of("+-Z") == 0)) {
    time.seconds_of_day += to_number(fmt::format("0.{}", digits)).value_or(0);
    rest = after_digits;
  }
  take_half_of_day(rest, time);
  if (!take_named_zone(rest, time)) return false;
  if (time.utc_offset_min) return true;
  if (rest.starts_with('Z') && ends_word(rest.substr(1))) time.utc_offset_min = 0;

  after = rest.substr(rest.starts_with('_') ? 1 : 0);
  const std::size_t before = after.size();
  const auto offset_min = take_utc_offset(after);
  constexpr std::size_t full_offset_characters = 5;
  if (offset_min && before - after.size() >= full_offset_characters && *offset_min % 15 == 0 &&
      !starts_with_digit(after)) {
    time.utc_offset_min = offset_min;
    return true;
  }
  // Part of a zone, or the number of a piece that starts later.
  return !(rest.starts_with('-') || rest.starts_with('+')) || !starts_with_digit(rest.substr(1));
}

}  // namespace

std::optional<StartTime> time_in_name(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  std::optional<StartTime> found = time_in_hexadecimal(stem);
  if (!found) found = time_in_soundtrap_name(stem);

  for (std::size_t at = 0; at < stem.size(); ++at) {
    if (!is_digit(stem[at]) || (at > 0 && is_digit(stem[at - 1]))) continue;
    std::string_view rest = std::string_view(stem).substr(at);
    std::optional<StartTime> time;
    for (const char* pattern : {"YYYYMMDD?hhmmss", "YYYYMMDDhhmmss", "YYYY?MM?DD?hh?mm?ss", "YYYY?MM?DD?hhmmss"}) {
      if (!time) time = take_time(rest, pattern);
    }
    if (!time) time = take_time_after_words(rest);
    if (!time) time = take_time_before_date(rest);
    if (!is_likely(time) || starts_with_digit(rest)) continue;

    const bool is_the_end = found && stem[at - 1] == 'E';  // Frontier Labs: S…_E…
    if (is_the_end) break;
    if (!take_details(rest, *time) || (found && time->seconds_since(*found) != 0)) return std::nullopt;
    found = time;
    at = stem.size() - rest.size();
  }
  if (found) found->source = TimeSource::name;
  return found;
}

std::optional<StartTime> time_in_audiomoth_comment(std::string_view comment) {
  constexpr std::string_view lead = "Recorded at ";
  const std::size_t at = comment.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  comment.remove_prefix(at + lead.size());

  // JSON may escape the slashes, and synchronised files have decimals.
  std::string plain(comment.substr(0, 60));
  std::erase(plain, '\\');
  std::string_view after_clock = std::string_view(plain).substr(std::min<std::size_t>(8, plain.size()));
  const double decimals = take_decimals(after_clock);
  const std::string whole_seconds = plain.substr(0, 8).append(after_clock);
  std::string_view rest = whole_seconds;
  auto time = take_time(rest, "hh:mm:ss DD/MM/YYYY");
  if (!time) return std::nullopt;

  time->seconds_of_day += decimals;
  time->source = TimeSource::audiomoth;
  if (constexpr std::string_view zone = " (UTC"; rest.starts_with(zone)) {
    rest.remove_prefix(zone.size());
    time->utc_offset_min = rest.starts_with(')') ? 0 : take_utc_offset(rest);
  }
  return time;
}

std::optional<StartTime> time_in_soundtrap_log(std::string_view xml) {
  constexpr std::string_view lead = "SamplingStartTimeUTC=\"";
  const std::size_t at = xml.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  xml.remove_prefix(at + lead.size());
  auto time = StartTime::parse(xml.substr(0, xml.find('"')));
  if (!time) return std::nullopt;
  time->utc_offset_min = 0;
  time->source = TimeSource::soundtrap;
  return time;
}

std::filesystem::path soundtrap_log_of(const std::filesystem::path& recording) {
  return std::filesystem::path(recording).replace_extension(".log.xml");
}

namespace {

void offer_comments(FileInfo& info) {
  for (const FileInfo::Tag& tag : info.tags) info.offer_start(time_in_audiomoth_comment(tag.value));
}

/// The path with another time in its name, written the same way. Empty where the name has no such digits.
std::filesystem::path renamed_to(const std::filesystem::path& path, const StartTime& named, const StartTime& other) {
  const auto digits_of = [](const StartTime& time) {
    std::string digits = time.text().substr(0, std::string_view("YYYY-MM-DDThh:mm:ss").size());
    std::erase_if(digits, [](char c) { return !is_digit(c); });
    return digits;
  };

  std::string name = path.filename().string();
  std::string digits;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_digit(name[at])) continue;
    digits += name[at];
    places.push_back(at);
  }
  std::size_t next = digits.find(digits_of(named));
  if (next == std::string::npos) return {};
  for (const char digit : digits_of(other)) name[places[next++]] = digit;
  return path.parent_path() / name;
}

/// A program that splits a recording may copy its stamp into every piece, and name each piece by its true start. That
/// shows in the first piece: it is named by the stamp, and has the same one.
bool has_stale_stamp(const std::filesystem::path& path, const StartTime& named, const StartTime& stamp) {
  StartTime on_one_clock = named;
  on_one_clock.utc_offset_min.reset();
  if (!stamp.day || stamp.source == TimeSource::soundtrap || on_one_clock.seconds_since(stamp) < 1) return false;
  try {
    const std::filesystem::path first_piece = renamed_to(path, named, stamp);
    if (!FileStamp::of(first_piece).exists) return false;
    FileInfo first = find_layout(std::make_shared<const File>(File::open(first_piece))).info;
    offer_comments(first);
    return first.start == stamp;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

void find_start_time(const std::filesystem::path& path, FileInfo& info) {
  offer_comments(info);
  if (path.empty()) return;

  constexpr std::int64_t most_log_bytes = 4 << 20;
  const auto log = soundtrap_log_of(path);
  if (std::error_code missing; std::filesystem::exists(log, missing)) {
    try {
      const File file = File::open(log);
      info.offer_start(time_in_soundtrap_log(to_utf8(file.read_text(0, std::min(file.size(), most_log_bytes)))));
    } catch (const FileError& error) {
      info.warn(error.what());
    }
  }
  auto named = time_in_name(path);
  if (named && info.start && has_stale_stamp(path, *named, *info.start)) {
    named->utc_offset_min = info.start->utc_offset_min;
    info.start.reset();
  }
  info.offer_start(named);
}

}  // namespace hopscope
