#include "engine/audio/measured/time_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/decades.hpp"
#include "engine/base/text.hpp"

namespace hopscope::measured {
namespace {

using Times = std::span<const double>;

/// What is usual among the steps from one time to the next, judged by some from all over.
struct Steps {
  double median = 0;  ///< Of those that are not zero.
  double spread = 0;  ///< Of the middle 80 % of those.
  double rows_per_tick = 1;

  explicit Steps(Times times) {
    constexpr std::size_t run_rows = 4096;
    const std::size_t stride = std::max(run_rows, times.size() / 16);
    std::vector<double> steps;
    std::size_t seen = 0;
    for (std::size_t first = 1; first < times.size(); first += stride) {
      for (std::size_t row = first; row < std::min(times.size(), first + run_rows); ++row, ++seen) {
        if (times[row] > times[row - 1]) steps.push_back(times[row] - times[row - 1]);
      }
    }
    if (steps.empty()) steps.push_back(times.back() - times.front());
    std::ranges::sort(steps);
    median = steps[(steps.size() - 1) / 2];
    spread = steps[(steps.size() - 1) * 9 / 10] - steps[steps.size() / 10];
    rows_per_tick = static_cast<double>(seen) / static_cast<double>(steps.size());
  }

  /// Rows then share their times, because the clock ticks more slowly than they come.
  bool is_coarse() const { return rows_per_tick > 1.02; }
};

/// The smallest step that the times can show, from the digits that they were written with.
double resolution_of(Times times, const Steps& steps) {
  if (steps.is_coarse()) return steps.median;
  constexpr std::size_t judged_rows = 200;
  const std::size_t count = std::min(judged_rows, times.size());
  const Times largest = std::abs(times.front()) > std::abs(times.back()) ? times.first(count) : times.last(count);
  const double magnitude = std::max(std::abs(largest.front()), std::abs(largest.back()));
  const double noise = magnitude * 0x1p-50;
  const auto is_single = [](double time) { return static_cast<double>(static_cast<float>(time)) == time; };
  const double of_type = std::ranges::all_of(largest, is_single) ? magnitude * 0x1p-23 : noise;
  for (int power = static_cast<int>(std::floor(std::log10(steps.median * 1.01))); power_of_ten(power) > 8 * of_type;
       --power) {
    const double digit = power_of_ten(power);
    const auto is_multiple = [&](double time) { return std::abs(std::remainder(time, digit)) <= noise; };
    if (std::ranges::all_of(largest, is_multiple)) return digit;
  }
  return std::min(of_type, steps.median);
}

/// The rows between the steps longer than this. A late time that the next ones make up for is no dropout.
std::vector<Range> split_at_dropouts(Times times, const Steps& steps, double longest_step) {
  const auto count = std::ssize(times);
  std::vector<std::int64_t> late_rows;
  double late_time = 0;
  for (std::int64_t row = 1; row < count; ++row) {
    if (times[row] - times[row - 1] <= longest_step) continue;
    late_rows.push_back(row);
    late_time += times[row] - times[row - 1];
  }
  const double period =
      (times.back() - times.front() - late_time) / static_cast<double>(count - 1 - std::ssize(late_rows));

  std::vector<Range> stretches{{0, count}};
  const std::int64_t reach = std::llround(8 * steps.rows_per_tick);
  for (const std::int64_t row : late_rows) {
    const Range around = Range{row - reach, row + reach}.within({0, count});
    const double lost = times[around.end - 1] - times[around.begin] - static_cast<double>(around.size() - 1) * period;
    if (lost < (times[row] - times[row - 1] - period) / 2) continue;
    stretches.back().end = row;
    stretches.push_back({row, count});
  }
  return stretches;
}

/// Parallel lines through the stretches' times, by least squares.
struct LineFit {
  double period = 0;
  double scatter = 0;  ///< From the earliest time to the latest, against its stretch's line.
  std::int64_t most_rows = 0;
  std::vector<double> middles;  ///< The mean time of each stretch.

  LineFit(Times times, const std::vector<Range>& stretches) {
    double covariance = 0;
    double variance = 0;
    for (const Range rows : stretches) {
      const double middle = static_cast<double>(rows.begin + rows.end - 1) / 2;
      double sum = 0;
      for (auto row = rows.begin; row < rows.end; ++row) {
        const double from_middle = static_cast<double>(row) - middle;
        sum += times[row] - times[rows.begin];
        covariance += from_middle * (times[row] - times[rows.begin]);
        variance += from_middle * from_middle;
      }
      middles.push_back(times[rows.begin] + sum / static_cast<double>(rows.size()));
      most_rows = std::max(most_rows, rows.size());
    }
    period =
        covariance > 0 ? covariance / variance : (times.back() - times.front()) / static_cast<double>(times.size() - 1);

    for (std::size_t index = 0; index < stretches.size(); ++index) {
      const Range rows = stretches[index];
      const double start = middles[index] - period * static_cast<double>(rows.size() - 1) / 2;
      double earliest = 0;
      double latest = 0;
      for (auto row = rows.begin; row < rows.end; ++row) {
        const double off = times[row] - start - period * static_cast<double>(row - rows.begin);
        earliest = std::min(earliest, off);
        latest = std::max(latest, off);
      }
      scatter = std::max(scatter, latest - earliest);
    }
  }

  bool is_even(double resolution) const { return scatter <= 1.2 * resolution + 0.01 * period; }
};

/// Whether most of the stretches between two dropouts have one length, as they do where the dropouts are only rounding.
bool are_regular(const std::vector<Range>& stretches) {
  constexpr std::size_t fewest_stretches = 4;
  if (stretches.size() < fewest_stretches) return false;
  const auto inner = std::span(stretches).subspan(1, stretches.size() - 2);
  const auto is_like = [&](Range a, Range b) { return std::abs(a.size() - b.size()) <= 1; };
  std::size_t alike = 0;
  for (std::size_t index = 1; index < inner.size(); ++index) alike += is_like(inner[index - 1], inner[index]) ? 1 : 0;
  return 2 * alike >= inner.size();
}

/// The period or the rate with the fewest digits, among those that differ from this period by no more than a share.
double roundest_period(double period, double share, double second) {
  constexpr int most_digits = 12;
  constexpr int most_digits_of_a_period = 3;
  for (int digits = 1; digits <= most_digits; ++digits) {
    const auto rounded = [&](double value) { return to_number(fmt::format("{:.{}g}", value, digits)).value_or(value); };
    const auto is_near = [&](double candidate) { return std::abs(candidate - period) <= share * period; };
    if (is_near(second / rounded(second / period))) return second / rounded(second / period);
    if (digits <= most_digits_of_a_period && is_near(rounded(period))) return rounded(period);
  }
  return period;
}

std::int64_t sample_at(double time, double period) { return std::llround(std::min(time / period, 0x1p60)); }

TimeGrid even_grid(const std::vector<Range>& stretches, const LineFit& fit, double resolution, double second) {
  const bool strays = fit.scatter > 3 * resolution + 0.01 * fit.period;
  const double doubt = std::max(fit.scatter / fit.period / 2, 1e-3) / static_cast<double>(fit.most_rows);
  TimeGrid grid{.period = roundest_period(fit.period, strays ? 1e-7 : std::min(doubt, 1e-2), second),
                .stray = strays ? fit.scatter / 2 : 0};
  const auto start_of = [&](std::size_t index) {
    return fit.middles[index] - grid.period * static_cast<double>(stretches[index].size() - 1) / 2;
  };
  std::int64_t free_from = 0;
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    const std::int64_t first = std::max(free_from, sample_at(start_of(index) - start_of(0), grid.period));
    free_from = first + stretches[index].size();
    grid.stretches.push_back({stretches[index], {first, free_from}});
  }
  return grid;
}

TimeGrid resampling_grid(Times times, const std::vector<Range>& stretches, const Steps& steps, double second) {
  double recorded = 0;
  for (const Range rows : stretches) recorded += times[rows.end - 1] - times[rows.begin];
  const double mean_step = recorded / static_cast<double>(times.size() - stretches.size());
  // A steady clock with a few odd rows keeps its own step, so that the other rows stay as they are.
  const bool is_steady = steps.spread < 1e-4 * steps.median || !(mean_step > 0);
  TimeGrid grid{.period = roundest_period(is_steady ? steps.median : mean_step, 1e-7, second), .is_resampled = true};
  std::int64_t free_from = 0;
  for (const Range rows : stretches) {
    const std::int64_t first = std::max(free_from, sample_at(times[rows.begin] - times.front(), grid.period));
    free_from = std::max(first, sample_at(times[rows.end - 1] - times.front(), grid.period)) + 1;
    grid.stretches.push_back({rows, {first, free_from}});
  }
  return grid;
}

}  // namespace

TimeGrid TimeGrid::of(Times times, double second) {
  const Steps steps(times);
  const double resolution = resolution_of(times, steps);
  double longest_step = 1.5 * steps.median + 4 * steps.spread;
  // A computer that stamps rows as they come may be this late with a batch.
  if (steps.is_coarse()) longest_step = std::max(longest_step, std::min(0.1 * second, 5 * steps.median));
  const std::vector<Range> stretches = split_at_dropouts(times, steps, longest_step);

  // Where the period is a little more than the last digit, rounding makes a double step every so often.
  if (!steps.is_coarse() && are_regular(stretches)) {
    const auto fewer = split_at_dropouts(times, steps, longest_step + resolution);
    const LineFit fit(times, fewer);
    if (fewer.size() < stretches.size() / 2 && fit.is_even(resolution))
      return even_grid(fewer, fit, resolution, second);
  }

  const LineFit fit(times, stretches);
  if (steps.is_coarse() || fit.is_even(resolution)) return even_grid(stretches, fit, resolution, second);
  return resampling_grid(times, stretches, steps, second);
}

std::vector<double> resampled(Times times, std::span<const double> values, double first, double period,
                              std::int64_t count) {
  std::vector<double> x;  // In periods from `first`.
  std::vector<double> y;
  for (std::size_t row = 0; row < times.size(); ++row) {
    constexpr double least_distance = 0.1;
    const double place = (times[row] - first) / period;
    if (!x.empty() && place - x.back() < least_distance) continue;
    x.push_back(place);
    y.push_back(values[row]);
  }
  std::vector<double> samples(count, y.front());
  if (x.size() < 2) return samples;

  // The second derivatives of a natural spline, from its tridiagonal equations.
  std::vector<double> bend(x.size());
  std::vector<double> factor(x.size());
  for (std::size_t knot = 1; knot + 1 < x.size(); ++knot) {
    const double before = x[knot] - x[knot - 1];
    const double after = x[knot + 1] - x[knot];
    const double turn = (y[knot + 1] - y[knot]) / after - (y[knot] - y[knot - 1]) / before;
    const double pivot = 2 * (before + after) - before * factor[knot - 1];
    factor[knot] = after / pivot;
    bend[knot] = (6 * turn - before * bend[knot - 1]) / pivot;
  }
  for (std::size_t knot = x.size() - 1; knot-- > 1;) bend[knot] -= factor[knot] * bend[knot + 1];

  std::size_t knot = 0;
  for (std::int64_t sample = 0; sample < count; ++sample) {
    const auto place = static_cast<double>(sample);
    while (knot + 2 < x.size() && x[knot + 1] < place) ++knot;
    const double width = x[knot + 1] - x[knot];
    const double passed = std::clamp((place - x[knot]) / width, -0.5, 1.5);
    const double left = 1 - passed;
    samples[sample] =
        left * y[knot] + passed * y[knot + 1] +
        ((left * left - 1) * left * bend[knot] + (passed * passed - 1) * passed * bend[knot + 1]) * width * width / 6;
  }
  return samples;
}

}  // namespace hopscope::measured
