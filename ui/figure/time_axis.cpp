#include "ui/figure/time_axis.hpp"

#include "engine/dsp/format.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

/// Puts ticks where their times lie once gaps are closed, and drops those in a gap or too near another.
std::vector<Tick> placed(const std::vector<Tick>& ticks, const Timeline& timeline, double start_of_day_s,
                         const Viewport& view, double room) {
  std::vector<Tick> kept;
  double last_label = -1;
  for (Tick tick : ticks) {
    const double seconds = timeline.seconds_at(tick.value - start_of_day_s);
    const bool is_day = !tick.label.empty() && std::fmod(tick.value, StartTime::seconds_per_day) == 0;
    if (!is_day && std::abs(timeline.clock_s(seconds) + start_of_day_s - tick.value) > 1e-3) continue;
    tick.fraction = view.fraction_of_time(seconds);
    if ((tick.fraction - last_label) * room < static_cast<double>(tick.label.size()) + 1) tick.label.clear();
    if (!tick.label.empty()) last_label = tick.fraction;
    if (tick.fraction >= 0 && tick.fraction <= 1) kept.push_back(std::move(tick));
  }
  return kept;
}

std::vector<Tick> file_starts(const Timeline& timeline, double start_of_day_s, const Viewport& view) {
  std::vector<Tick> ticks;
  const std::size_t first = timeline.segment_near(view.start_s);
  const std::size_t last = timeline.segment_near(view.end_s);
  constexpr std::size_t most_ticks = 40;
  for (std::size_t index = first; index <= last; index += 1 + (last - first) / most_ticks) {
    const double clock_s = start_of_day_s + timeline.segments()[index].clock_s;
    ticks.push_back({clock_s, 0, format_clock(clock_s, 0)});
  }
  return ticks;
}

}  // namespace

Axis time_axis_for(const Input& input, const Viewport& view, bool wants_clock, double room) {
  // In the zone of the file at the view's start, which after a change of summer time is not the first one's.
  const auto start = input.info.start
                         ? std::optional(input.info.start->in_zone_of(moment_of(input, view.start_s).value()))
                         : std::nullopt;
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr || !start || !start->day)
    return time_axis(view, room, wants_clock && start ? std::optional(start->seconds_of_day) : std::nullopt);

  const double last_s = view.end_s - std::min(0.5 / timeline->rate_hz(), view.duration_s() / 4);
  Axis axis = calendar_axis(*start->day, start->seconds_of_day + timeline->clock_s(view.start_s),
                            start->seconds_of_day + timeline->clock_s(last_s) + (view.end_s - last_s), room);
  if (start->utc_offset_min) axis.title += " (UTC" + (*start->utc_offset_min != 0 ? start->offset_text() : "") + ')';
  if (!timeline->has_closed_gaps()) return axis;

  axis.title += ", gaps closed";
  axis.ticks = placed(axis.ticks, *timeline, start->seconds_of_day, view, room);
  if (std::ranges::count_if(axis.ticks, [](const Tick& tick) { return !tick.label.empty(); }) < 2 &&
      timeline->segment_near(view.start_s) != timeline->segment_near(last_s)) {
    axis.ticks =
        placed(file_starts(*timeline, start->seconds_of_day, view), *timeline, start->seconds_of_day, view, room);
  }
  return axis;
}

}  // namespace hopscope
