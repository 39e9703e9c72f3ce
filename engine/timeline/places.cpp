#include "engine/timeline/places.hpp"

#include <cmath>

#include "engine/dsp/format.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

std::optional<StartTime> moment_of(const Input& input, double seconds) {
  const Timeline* timeline = timeline_of(input);
  if (!input.info.start) return std::nullopt;
  return input.info.start->later_by(timeline != nullptr ? timeline->clock_s(seconds) : seconds);
}

std::string moment_text(const Input& input, double seconds, bool with_milliseconds) {
  auto moment = moment_of(input, seconds);
  if (!moment) return "";
  const double steps_per_s = with_milliseconds ? 1000 : 1;
  // Rounding may reach the next day.
  const double rounded_s = std::round(std::exchange(moment->seconds_of_day, 0) * steps_per_s) / steps_per_s;
  moment = moment->later_by(rounded_s);
  const std::string date = moment->day ? moment->text().substr(0, moment->text().find('T') + 1) : "";
  return date + format_clock(moment->seconds_of_day, with_milliseconds ? 3 : 0);
}

FilePlace file_at(const Input& input, double seconds) {
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) return {input.spec.synth ? input.spec.name() : to_utf8(input.spec.path.native())};
  const std::size_t segment = timeline->segment_near(seconds);
  return {to_utf8(timeline->segments()[segment].file.path), timeline->start_s(segment)};
}

}  // namespace hopscope
