#include "engine/timeline/places.hpp"

#include <fmt/format.h>
#include <cmath>

#include "engine/dsp/format.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/paths.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

std::optional<StartTime> moment_of(const Input& input, double seconds) {
  const Timeline* timeline = timeline_of(input);
  if (!input.info.start) return std::nullopt;
  if (timeline == nullptr) return input.info.start->later_by(seconds);
  const std::size_t segment = timeline->segment_near(seconds);
  return timeline->segments()[segment].file.start.value().later_by(seconds - timeline->start_s(segment));
}

std::string zone_text(const Input& input, double seconds) {
  const auto moment = moment_of(input, seconds);
  return moment ? moment->offset_text() : "";
}

std::string title_of(const Input& input) {
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) return input.spec.name();
  const std::string first = to_utf8(timeline->segments().front().file.name());
  const std::size_t others = timeline->segments().size() - 1;
  return others > 0 ? fmt::format("{} and {} more", first, others) : first;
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

bool need_milliseconds(const Input& input, double first_s, double every_s) {
  return std::fmod(every_s, 1) != 0 || !moment_text(input, first_s).ends_with(".000");
}

FilePlace file_at(const Input& input, double seconds) {
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr)
    return {input.spec.synth ? input.spec.name() : to_utf8(path_text(input.spec.path)), 0,
            input.recording->duration_s(), input.recording->rate_hz()};
  const std::size_t segment = timeline->segment_near(seconds);
  return {to_utf8(timeline->segments()[segment].file.path), timeline->start_s(segment),
          timeline->segments()[segment].file.duration_s(), timeline->rate_hz()};
}

}  // namespace hopscope
