#pragma once

#include <optional>
#include <string>

#include "engine/base/text.hpp"

namespace hopscope {

/// Where a start time comes from, most trusted first.
enum class TimeSource { user, guano, wamd, harp, audiomoth, flac, soundtrap, bext, sigmf, receiver, column, name };
template <>
struct EnumNames<TimeSource> {
  static constexpr std::array names{"user",      "guano", "wamd",  "harp",     "audiomoth", "flac",
                                    "soundtrap", "bext",  "sigmf", "receiver", "column",    "name"};
};
/// "the file's name".
const char* words_for(TimeSource source);

/// When the first sample was recorded, on the recorder's own clock.
struct StartTime {
  static constexpr double seconds_per_day = 86400;

  std::optional<std::int64_t> day;  ///< Since 1970-01-01.
  double seconds_of_day = 0;
  std::optional<int> utc_offset_min = std::nullopt;
  TimeSource source = TimeSource::user;

  struct Fields {
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0;
    int minute = 0;
    double second = 0;
  };
  /// Nothing for a date or time that does not exist. 24:00:00 is the next day's start.
  static std::optional<StartTime> of(const Fields& fields);
  /// "2024-06-01T05:00:00", with T or a space; seconds, decimals and a zone (Z, +01:00, +0100, +1) may be there or not.
  static std::optional<StartTime> parse(std::string_view text);

  StartTime later_by(double seconds) const;
  /// The same moment on the other's clock. Unchanged unless both have a zone.
  StartTime in_zone_of(const StartTime& other) const;
  /// Seconds from another start, with zones taken into account where both have one. Both need a day.
  double seconds_since(const StartTime& other) const;

  /// "2024-06-05T21:30:00", with decimals where there are any; only the time where the day is not known.
  std::string text() const;
  /// "+01:00", or empty.
  std::string offset_text() const;

  bool operator==(const StartTime&) const = default;
};

/// "+01:00".
std::string utc_offset_text(int minutes);

/// Reads the start of a text by a pattern, in which Y, M, D, h, m and s each stand for a digit of that field, y for one
/// of a year from 2000, and ? for any character but a digit. On success, takes that start off the text.
std::optional<StartTime> take_time(std::string_view& text, std::string_view pattern);
/// Takes "+01:00", "+0100", "+5:30" or "-10" off the start of a text, and gives the minutes.
std::optional<int> take_utc_offset(std::string_view& text);
/// Takes a point and its digits off the start of a text. 0 where there are none.
double take_decimals(std::string_view& text);

}  // namespace hopscope
