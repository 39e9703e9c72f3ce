#include "engine/audio/time_clues.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "engine/base/file.hpp"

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

/// Takes what may follow a name's time: decimals or _mmm, and a zone. False where that leaves its meaning in doubt.
bool take_details(std::string_view& rest, StartTime& time) {
  std::string_view after = rest;
  const double decimals = take_decimals(after);
  if (ends_word(after)) {
    time.seconds_of_day += decimals;
    rest = after;
  }
  if (rest.size() >= 4 && rest.starts_with('_') && is_number(rest.substr(1, 3)) && ends_word(rest.substr(4))) {
    time.seconds_of_day += to_number(rest.substr(1, 3)).value_or(0) / 1000;
    rest.remove_prefix(4);
  }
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

void find_start_time(const std::filesystem::path& path, FileInfo& info) {
  for (const FileInfo::Tag& tag : info.tags) info.offer_start(time_in_audiomoth_comment(tag.value));
  if (path.empty()) return;

  constexpr std::int64_t most_log_bytes = 4 << 20;
  const auto log = std::filesystem::path(path).replace_extension(".log.xml");
  if (access(log.c_str(), F_OK) == 0) {
    try {
      const File file = File::open(log);
      info.offer_start(time_in_soundtrap_log(to_utf8(file.read_text(0, std::min(file.size(), most_log_bytes)))));
    } catch (const FileError& error) {
      info.warn(error.what());
    }
  }
  info.offer_start(time_in_name(path));
}

}  // namespace hopscope
