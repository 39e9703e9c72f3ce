#include "engine/dsp/ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "engine/base/decades.hpp"
#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

struct Step {
  double size;
  int minors;  ///< Parts that minor ticks cut it into.
  int decimals(double unit = 1) const {
    return std::max(0, static_cast<int>(std::ceil(-std::log10(size / unit) - 1e-6)));
  }
};

Step decimal_step(double at_least) {
  const double decade = power_of_ten(std::floor(std::log10(at_least)));
  for (const Step step : {Step{1, 5}, Step{2, 4}, Step{5, 5}}) {
    if (step.size * decade >= at_least) return {step.size * decade, step.minors};
  }
  return {10 * decade, 5};
}

Step clock_step(double at_least_s) {
  if (at_least_s <= 10) return decimal_step(at_least_s);
  for (const Step step : {Step{15, 3}, Step{30, 3}, Step{60, 4}, Step{120, 4}, Step{300, 5}, Step{600, 5}, Step{900, 3},
                          Step{1800, 3}, Step{3600, 4}, Step{7200, 4}, Step{10800, 3}, Step{21600, 6}}) {
    if (step.size >= at_least_s) return step;
  }
  return {43200 * std::ceil(at_least_s / 43200), 4};
}

std::vector<Tick> evenly(double low, double high, Step step, const std::function<std::string(double)>& label) {
  std::vector<Tick> ticks;
  const double minor = step.size / step.minors;
  const auto last = std::llround(std::floor(high / minor + 1e-6));
  for (auto index = std::llround(std::ceil(low / minor - 1e-6)); index <= last; ++index) {
    const double value = static_cast<double>(index) * minor;
    ticks.push_back({value, (value - low) / (high - low), index % step.minors == 0 ? label(value) : ""});
  }
  return ticks;
}

/// Adds a labelled tick unless it is off the axis or would crowd one that is there.
void add_if_room(std::vector<Tick>& ticks, Tick tick, double room) {
  const auto crowds = [&](const Tick& other) { return std::abs(other.fraction - tick.fraction) * room < 1; };
  if (tick.fraction > -1e-9 && tick.fraction < 1 + 1e-9 && std::none_of(ticks.begin(), ticks.end(), crowds)) {
    ticks.push_back(std::move(tick));
  }
}

void sort_by_value(std::vector<Tick>& ticks) {
  std::sort(ticks.begin(), ticks.end(), [](const Tick& a, const Tick& b) { return a.value < b.value; });
}

/// On a warped axis the roundest numbers get their places first.
Axis warped_axis(const Viewport& view, double room) {
  Axis axis{"Frequency (Hz)", {}};
  const auto add = [&](double hz) {
    const auto label = hz >= 1000 ? fmt::format("{:g}k", hz / 1000) : fmt::format("{:g}", hz);
    add_if_room(axis.ticks, {hz, view.fraction_of_frequency(hz), label}, room * 1.4);
  };
  add(0);
  const int top = static_cast<int>(std::log10(view.high_hz)) + 1;
  for (const double digits : {1.0, 2.0, 5.0, 3.0, 1.5, 7.0, 4.0, 8.0, 6.0}) {
    for (int decade = top; decade > top - 8; --decade) add(digits * power_of_ten(decade));
  }
  sort_by_value(axis.ticks);
  return axis;
}

constexpr double day_s = 86400;

std::chrono::year_month_day date_of(std::int64_t day, double seconds) {
  return std::chrono::sys_days(std::chrono::days(day + std::llround(std::floor(seconds / day_s + 1e-12))));
}

std::string month_name(const std::chrono::year_month_day& date) {
  constexpr std::array names{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  return names.at(unsigned(date.month()) - 1);
}

std::string day_name(const std::chrono::year_month_day& date) {
  return fmt::format("{} {}", unsigned(date.day()), month_name(date));
}

/// A tick for each day that starts a step: of some days within a month, or of some months.
std::vector<Tick> date_ticks(std::int64_t day, double from_s, double to_s, double at_least_days) {
  const auto step_from = [](std::initializer_list<int> steps, double least) {
    const auto* const found = std::ranges::lower_bound(steps, least, std::less<double>());
    return found != steps.end() ? *found : 0;
  };
  const int days = step_from({1, 2, 5, 10, 15}, at_least_days);
  const int months =
      days > 0 ? 1 : step_from({1, 2, 3, 6, 12, 24, 60, 120, 240, 1200}, std::min(1200.0, at_least_days / 30.5));

  std::vector<Tick> ticks;
  for (auto index = std::llround(std::ceil(from_s / day_s)); static_cast<double>(index) * day_s <= to_s; ++index) {
    const double seconds = static_cast<double>(index) * day_s;
    const auto date = date_of(day, seconds);
    const auto of_month = static_cast<int>(unsigned(date.day()));
    const int month = 12 * int(date.year()) + static_cast<int>(unsigned(date.month())) - 1;
    const bool is_step = days > 0 ? (of_month - 1) % days == 0 && (days == 1 || of_month + days <= 31)
                                  : of_month == 1 && month % months == 0;
    const bool is_minor = days > 0 ? days <= 5 : of_month == 1 && months <= 12;
    if (!is_step && !is_minor) continue;
    const std::string name =
        days > 0 ? day_name(date) : (month % 12 == 0 ? std::to_string(int(date.year())) : month_name(date));
    ticks.push_back({seconds, (seconds - from_s) / (to_s - from_s), is_step ? name : ""});
  }
  return ticks;
}

struct AxisUnit {
  double size;
  const char* title;
};

AxisUnit time_unit(double end_s) {
  if (end_s < 0.5e-3) return {1e-6, "Time (µs)"};
  return end_s < 0.5 ? AxisUnit{1e-3, "Time (ms)"} : AxisUnit{1, "Time (s)"};
}

AxisUnit frequency_unit(double farthest_hz, double step_hz) {
  if (farthest_hz >= 2e6) return {1e6, "Frequency (MHz)"};
  if (step_hz >= 500 || (step_hz >= 100 && farthest_hz >= 1e5)) return {1e3, "Frequency (kHz)"};
  return farthest_hz < 0.1 ? AxisUnit{1e-3, "Frequency (mHz)"} : AxisUnit{1, "Frequency (Hz)"};
}

/// For a narrow band far from zero, whose numbers would be too long. The title holds the digits that they share.
Axis offset_axis(double low_hz, double high_hz, Step step) {
  const bool counts_kilohertz = step.size >= 1e3;
  const double round_hz = std::max(1e3, std::pow(10, std::ceil(std::log10(high_hz - low_hz))));
  const double origin_hz = round_hz * std::floor(high_hz / round_hz);
  const double unit_hz = counts_kilohertz ? 1e3 : 1;
  Axis axis{fmt::format("Frequency ({} from {:.10g} MHz)", counts_kilohertz ? "kHz" : "Hz", origin_hz / 1e6),
            evenly(low_hz - origin_hz, high_hz - origin_hz, step,
                   [&](double hz) { return fmt::format("{:.{}f}", hz / unit_hz, step.decimals(unit_hz)); })};
  for (Tick& tick : axis.ticks) tick.value += origin_hz;
  return axis;
}

}  // namespace

Axis calendar_axis(std::int64_t day, double from_s, double to_s, double room, double least_step_s) {
  const auto first = date_of(day, from_s);
  const auto last = date_of(day, to_s - std::min(1.0, (to_s - from_s) / 100));
  const auto step_for = [&](double characters) {
    return std::max(least_step_s, (to_s - from_s) * (characters + 5) / std::max(room, 8.0));
  };
  if (step_for(6) > day_s / 2) {
    const std::string more_years = first.year() == last.year() ? "" : fmt::format(" to {}", int(last.year()));
    return {fmt::format("Date, {}{}", int(first.year()), more_years),
            date_ticks(day, from_s, to_s, step_for(6) / day_s)};
  }

  Step step = clock_step(step_for(5));
  if (step.size < 60) step = clock_step(step_for(9 + step.decimals()));
  const auto label = [&](double seconds) {
    if (std::abs(std::remainder(seconds, day_s)) < step.size / 100) return day_name(date_of(day, seconds + 1));
    return format_clock(seconds, step.decimals()).substr(0, step.size >= 60 ? 5 : std::string::npos);
  };
  const std::string dates = first == last ? day_name(first) : fmt::format("{} to {}", day_name(first), day_name(last));
  return {fmt::format("Clock time, {} {}", dates, int(last.year())), evenly(from_s, to_s, step, label)};
}

Axis time_axis(const Viewport& view, double room, std::optional<double> clock_s) {
  const bool minutes = clock_s || view.end_s > 120;
  const AxisUnit unit = time_unit(view.end_s);
  const double unit_s = unit.size;
  const double offset_s = clock_s.value_or(0);
  const auto label = [&](double seconds, Step step) {
    if (clock_s) return format_clock(seconds, step.decimals());
    return minutes ? format_minutes(seconds, step.decimals())
                   : fmt::format("{:.{}f}", seconds / unit_s, step.decimals(unit_s));
  };
  Step step{};
  std::size_t characters = 3;
  for (int round = 0; round < 2; ++round) {  // The step sets the labels' length, which sets the step.
    const double at_least_s = view.duration_s() * static_cast<double>(characters + 5) / std::max(room, 8.0);
    step = minutes ? clock_step(at_least_s) : decimal_step(at_least_s);
    characters = label(view.end_s + offset_s, step).size();
  }
  Axis axis{unit.title,
            evenly(view.start_s + offset_s, view.end_s + offset_s, step, [&](double s) { return label(s, step); })};
  if (minutes) axis.title = view.end_s >= 3600 ? "Time (h:min:s)" : "Time (min:s)";
  if (clock_s) axis.title = "Clock time (h:min:s)";
  for (auto& tick : axis.ticks) tick.value -= offset_s;
  return axis;
}

Axis frequency_axis(const Viewport& view, double room) {
  const double low = view.bottom_hz();
  const double span = view.high_hz - low;
  // How much denser than average the frequencies lie at the top.
  const double crowding = view.scale == Scale::linear ? 1 : (view.high_hz - view.frequency_at(0.99)) / (0.01 * span);
  if (crowding > 1.7) return warped_axis(view, room);
  const Step step = decimal_step(span * crowding / std::max(room, 2.0));
  const double farthest_hz = std::max(-low, view.high_hz);
  const AxisUnit unit = frequency_unit(farthest_hz, step.size);
  const auto label = [&](double hz) { return fmt::format("{:.{}f}", hz / unit.size, step.decimals(unit.size)); };
  const bool is_too_long = farthest_hz >= 1e5 && label(farthest_hz).size() > most_frequency_characters;
  Axis axis =
      is_too_long ? offset_axis(low, view.high_hz, step) : Axis{unit.title, evenly(low, view.high_hz, step, label)};
  for (auto& tick : axis.ticks) tick.fraction = view.fraction_of_frequency(tick.value);
  return axis;
}

Axis note_axis(const Viewport& view, double room, double a4_hz) {
  Axis axis{fmt::format("Note (A4 = {:g} Hz)", a4_hz), {}};
  for (const int semitone : {0, 7, 4, 9, 2, 5, 11, 1, 3, 6, 8, 10}) {
    for (int number = 180 + semitone; number >= 0; number -= 12) {
      const double hz = note_frequency(number, a4_hz);
      add_if_room(axis.ticks, {hz, view.fraction_of_frequency(hz), note_name(number)}, room * 1.8);
    }
  }
  sort_by_value(axis.ticks);
  return axis;
}

std::vector<Tick> linear_ticks(double low, double high, double room) {
  const Step step = decimal_step((high - low) / std::max(room, 2.0));
  return evenly(low, high, step, [&](double value) { return fmt::format("{:.{}f}", value, step.decimals()); });
}

}  // namespace hopscope
