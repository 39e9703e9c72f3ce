#include "engine/survey/call_counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/tables/csv.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

constexpr double hour_s = 3600;
constexpr std::int64_t day_hours = 24;

std::int64_t start_of_day(std::int64_t hour) { return hour - (hour % day_hours + day_hours) % day_hours; }

}  // namespace

std::int64_t CallCounts::Tally::count(const std::optional<std::string>& name) const {
  std::int64_t sum = 0;
  for (const auto& [own_name, own] : calls) sum += name.value_or(own_name) == own_name ? own : 0;
  return sum;
}

double CallCounts::clock_s_at(const Input& input, double seconds) const {
  const StartTime moment = moment_of(input, seconds).value().in_zone_of(first_start_.value());
  return static_cast<double>(moment.day.value()) * StartTime::seconds_per_day + moment.seconds_of_day;
}

std::int64_t CallCounts::hour_at(const Input& input, double seconds) const {
  constexpr double rounding_s = 1e-6;
  return std::llround(std::floor((clock_s_at(input, seconds) + rounding_s) / hour_s));
}

void CallCounts::add_recorded(const Input& input, Range samples) {
  const double rate_hz = input.recording->rate_hz();
  const SharedGaps gaps = input.recording->gaps();
  const double start_s = static_cast<double>(samples.begin) / rate_hz;
  const double clock_s = clock_s_at(input, start_s);
  Range part{samples.begin, samples.begin};
  for (std::int64_t hour = hour_at(input, start_s); part.end < samples.end; ++hour) {
    const std::int64_t until = std::llround((static_cast<double>(hour + 1) * hour_s - clock_s) * rate_hz);
    part = {part.end, std::min(samples.end, samples.begin + until)};
    if (const std::int64_t recorded = gaps->recorded_in(part); recorded > 0)
      hours_[hour].recorded_s += static_cast<double>(recorded) / rate_hz;
  }
}

void CallCounts::require_date(const Input& input) {
  if (input.info.start && input.info.start->day) return;
  throw UsageError(
      {"The recording has no date, so its calls have no hour or day; give one with ", Setting{"start-time"}, "."});
}

void CallCounts::add(const Input& input, const Detections& calls, double least_score, Warnings& warnings) {
  require_date(input);
  if (!first_start_) first_start_ = input.info.start;
  const Recording& recording = *input.recording;
  if (const Timeline* timeline = timeline_of(input)) {
    for (const Timeline::Segment& segment : timeline->segments()) add_recorded(input, segment.samples);
  } else {
    add_recorded(input, {0, recording.length()});
  }

  const SharedGaps gaps = recording.gaps();
  std::size_t unrecorded = 0;
  for (const Detection& call : calls.rows) {
    if (call.counted_name() == Detection::none) continue;
    const std::string& name = calls.names[call.counted_name()];
    std::int64_t& total = totals_[name];
    if (call.score < static_cast<float>(least_score)) continue;
    const std::int64_t sample = std::llround(std::min(call.box.start_s, recording.duration_s()) * recording.rate_hz());
    const bool is_recorded = sample >= 0 && sample < recording.length() && !gaps->covers({sample, sample + 1});
    const auto hour = is_recorded ? hours_.find(hour_at(input, call.box.start_s)) : hours_.end();
    if (hour == hours_.end()) {
      ++unrecorded;
      continue;
    }
    ++hour->second.calls[name];
    ++total;
  }
  if (unrecorded > 0) {
    warnings.push_back(fmt::format("{} of the calls in '{}' start where nothing was recorded, and were not counted.",
                                   unrecorded, input.spec.name()));
  }
}

std::int64_t CallCounts::period_of(std::int64_t hour, CountPeriod period) {
  constexpr std::int64_t noon = 12;
  switch (period) {
    case CountPeriod::day: return start_of_day(hour);
    case CountPeriod::night: return start_of_day(hour - noon) + noon;
    case CountPeriod::hour_of_day: return hour - start_of_day(hour);
    default: return hour;
  }
}

std::string CallCounts::name_of_period(std::int64_t key, CountPeriod period) {
  if (period == CountPeriod::hour_of_day) return std::to_string(key);
  const std::string text = StartTime{.day = 0}.later_by(static_cast<double>(key) * hour_s).text();
  return text.substr(0, period == CountPeriod::hour ? text.rfind(':') : text.find('T'));
}

CallCounts::Tallies CallCounts::by(CountPeriod period) const {
  Tallies tallies;
  for (const auto& [hour, own] : hours_) {
    Tally& tally = tallies[period_of(hour, period)];
    tally.recorded_s += own.recorded_s;
    for (const auto& [name, count] : own.calls) tally.calls[name] += count;
  }
  return tallies;
}

std::vector<std::string> CallCounts::names() const {
  std::vector<std::string> names;
  names.reserve(totals_.size());
  for (const auto& [name, total] : totals_) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [this](const std::string& name) { return totals_.at(name); });
  return names;
}

std::string CallCounts::table(CountPeriod period) const {
  // Without any call, the rows still tell what was recorded.
  const auto names = totals_.empty() ? decltype(totals_){{"", 0}} : totals_;
  CsvText csv;
  for (const auto& [key, tally] : by(period)) {
    const std::string text = name_of_period(key, period);
    for (const auto& [name, total] : names) {
      const auto count = static_cast<double>(tally.calls.contains(name) ? tally.calls.at(name) : 0);
      csv.plain(text)
          .text(name)
          .number(count, 0)
          .number(tally.recorded_s, 3)
          .number(count * hour_s / tally.recorded_s, 4)
          .end_row();
    }
  }
  return "period,label,count,recorded_s,per_hour\n" + csv.take();
}

}  // namespace hopscope
