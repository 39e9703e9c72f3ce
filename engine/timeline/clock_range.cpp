#include "engine/timeline/clock_range.hpp"

#include <fmt/core.h>
#include <cmath>

#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

/// Since the start. A time of day comes no sooner than `earliest_s`.
double seconds_to(const std::string& text, const char* option, const StartTime& start, double earliest_s) {
  auto time = StartTime::parse(text);
  if (!time) time = StartTime::parse(text + "T00:00");
  if (time && start.day) return time->seconds_since(start);

  const auto of_day = StartTime::parse(std::string("2000-01-01T").append(text.find(':') == 1 ? "0" : "").append(text));
  if (!of_day)
    throw UsageError(
        {Setting{option}, fmt::format(" needs a time such as 2024-06-01T05:00:00 or 05:00, not '{}'.", text)});
  const double seconds = of_day->seconds_of_day - start.seconds_of_day;
  return seconds + StartTime::seconds_per_day * std::ceil((earliest_s - seconds) / StartTime::seconds_per_day);
}

}  // namespace

std::string clock_range(const Input& input, const std::optional<std::string>& from,
                        const std::optional<std::string>& to) {
  const auto& start = input.info.start;
  if (!start)
    throw UsageError({Setting{from ? "from" : "to"}, " needs a start time, and the input has none; give ",
                      Setting{"start-time"}, "."});
  const Timeline* timeline = timeline_of(input);
  const double length_s =
      timeline != nullptr ? timeline->clock_s(timeline->duration_s()) : input.recording->duration_s();

  double from_s = from ? seconds_to(*from, "from", *start, 0) : 0;
  if (from && from_s >= length_s) from_s = seconds_to(*from, "from", *start, -StartTime::seconds_per_day);
  const double to_s = to ? seconds_to(*to, "to", *start, from_s + 1e-6) : length_s;
  const auto placed = [&](double clock_s) {
    return std::max(0.0, timeline != nullptr ? timeline->seconds_at(clock_s) : clock_s);
  };
  if (from_s >= length_s || placed(to_s) <= placed(from_s)) {
    throw UsageError({Setting{"from"}, " and ", Setting{"to"},
                      fmt::format(" leave nothing of the input, which runs from {} to {}.", start->text(),
                                  start->later_by(length_s).text())});
  }
  return fmt::format("{}:{}", placed(from_s), placed(to_s));
}

}  // namespace hopscope
