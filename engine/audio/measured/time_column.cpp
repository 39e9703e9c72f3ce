#include "engine/audio/measured/time_column.hpp"

#include <cmath>

#include "engine/audio/measured/headings.hpp"

namespace hopscope::measured {
namespace {

/// How a column's first values go on.
struct Trend {
  bool rises = false;      ///< Nearly always, and overall.
  bool is_steady = false;  ///< Nearly all steps are like the usual one.
  bool is_whole = true;
  double usual_step = 0;
  double first = 0;

  explicit Trend(const std::vector<double>& column) {
    constexpr std::size_t judged_rows = 20'000;
    std::vector<double> values;
    for (const double value : std::span(column).first(std::min(judged_rows, column.size()))) {
      if (std::isfinite(value)) values.push_back(value);
    }
    if (values.size() < 2) return;
    std::vector<double> steps;
    for (std::size_t row = 1; row < values.size(); ++row) steps.push_back(values[row] - values[row - 1]);
    std::ranges::sort(steps);
    first = values.front();
    usual_step = steps[steps.size() / 2];
    is_whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
    const double small_step = steps[steps.size() / 200];
    rises = small_step >= 0 && steps.back() > 0 && (values.back() > first || usual_step > 0);
    is_steady = rises && usual_step > 0 && steps[steps.size() / 10] > 0.4 * usual_step &&
                steps[steps.size() * 9 / 10] < 2.1 * usual_step;
  }
};

bool has_any(const std::vector<std::string>& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

/// Of numbers that count from 1970 to a day between 2001 and 2096.
std::optional<double> unit_since_1970(double first) {
  for (const double unit_s : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (first * unit_s >= 1e9 && first * unit_s < 4e9) return unit_s;
  }
  return std::nullopt;
}

/// Without its values. Nothing for a channel.
std::optional<TimeColumn> as_time(const Column& column, bool is_first, bool is_alone) {
  if (column.kind != Column::Kind::numbers) {
    return TimeColumn{
        .unit_s = 1, .is_since_1970 = column.kind == Column::Kind::dates, .utc_offset_min = column.utc_offset_min};
  }
  if (is_alone) return std::nullopt;

  const std::string_view name = column.title.name;
  const auto words = column.has_own_name ? words_in(name.substr(name.rfind('.') + 1)) : std::vector<std::string>();
  const Trend trend(column.values);
  std::optional<double> unit_s = seconds_per(split(column.title.unit, ' ').front());  // "ms since boot".
  const bool has_other_unit = !unit_s && !column.title.unit.empty();
  for (const std::string& word : words) {
    // Alone, "h" and "s" are as likely to name something else.
    if (!unit_s && !has_other_unit && (words.size() > 1 || word.size() > 2 || word == "ms")) unit_s = seconds_per(word);
  }

  const bool is_called_time = has_any(words, {"time", "times", "timestamp", "datetime", "epoch", "elapsed", "uptime",
                                              "zeit", "temps", "tiempo", "tempo", "tijd"});
  const bool may_be_time = words.empty() || has_any({words.front()}, {"t", "ts", "x"});
  const bool is_called_count = has_any(words, {"index", "idx", "sample", "samples", "n", "no", "nr", "count", "counter",
                                               "row", "frame", "sequence", "scan", "unnamed"});
  const bool counts_rows = trend.is_steady && trend.is_whole && trend.usual_step == 1;
  const bool is_called_t = !words.empty() && words.front() == "t" && is_first && !has_other_unit;
  const bool is_time = (is_called_t && (unit_s || trend.rises)) || (is_called_time && is_first) ||
                       (trend.rises && is_called_time) || (trend.is_steady && unit_s) ||
                       (trend.is_steady && may_be_time && !has_other_unit && (is_first || !words.empty()));
  if (!is_time) return counts_rows && (is_first || is_called_count) ? std::optional(TimeColumn()) : std::nullopt;

  const auto since_1970 = unit_since_1970(trend.first);
  // A device's clock passes a thousand million microseconds within the hour, so the steps must suit too.
  const bool is_since_1970 =
      since_1970 && (unit_s ? unit_s == since_1970 : since_1970 != 1.0 || !trend.is_whole || trend.usual_step <= 60);
  if (is_since_1970) return TimeColumn{.unit_s = since_1970, .is_since_1970 = true, .utc_offset_min = 0};
  // A spreadsheet's dates are days since 1900, and could as well be seconds since midnight.
  const bool may_be_days =
      trend.first > 30'000 && trend.first < 60'000 && (trend.usual_step < 1e-3 || has_any(words, {"date", "datetime"}));
  if (unit_s || has_other_unit || trend.is_whole || may_be_days) return TimeColumn{.unit_s = unit_s};
  return TimeColumn{.unit_s = 1, .is_unit_assumed = true};
}

/// Numbers with a stated unit are finer than a clock's stamps, as a rule.
int worth_of(const TimeColumn& time, const Column& column) {
  if (!time.unit_s) return 0;
  if (time.is_unit_assumed) return 1;
  return Trend(column.values).usual_step > 0 ? 3 : 2;
}

}  // namespace

std::optional<TimeColumn> TimeColumn::take_from(std::vector<Column>& columns) {
  std::optional<TimeColumn> best;
  int best_worth = -1;
  std::vector<Column> channels;
  for (Column& column : columns) {
    auto time = as_time(column, &column == &columns.front(), columns.size() == 1);
    if (!time) {
      channels.push_back(std::move(column));
    } else if (const int worth = worth_of(*time, column); worth > best_worth) {
      best_worth = worth;
      best = std::move(time);
      best->values = std::move(column.values);
    }
  }
  columns = std::move(channels);
  return best;
}

std::optional<StartTime> TimeColumn::start() const {
  if (!is_since_1970) return std::nullopt;
  const double local_s = values.front() * unit_s.value() + 60.0 * utc_offset_min.value_or(0);
  return StartTime{.day = 0, .utc_offset_min = utc_offset_min, .source = TimeSource::column}.later_by(local_s);
}

}  // namespace hopscope::measured
