#include "engine/survey/precision.hpp"

#include <algorithm>
#include <numeric>

#include "engine/tables/csv.hpp"

namespace hopscope {
namespace {

using Step = Precision::Step;
constexpr int most_steps = 200;
/// Of the intercept and the slope. It only keeps a fit finite where the verdicts do not overlap.
constexpr double prior_deviation = 4;

/// One logistic curve, and how likely it is.
struct Curve {
  double intercept = 0;
  double slope = 0;
  double weight = 0;

  double chance_at(double place) const { return 1 / (1 + std::exp(-intercept - slope * place)); }
};

/// Without those that have no rows.
std::vector<Step> steps_of(std::span<const Detection* const> rows) {
  const auto [lowest, highest] = std::ranges::minmax(rows, {}, &Detection::score);
  const double width = std::max(1e-9, (double{highest->score} - lowest->score) / most_steps);
  std::vector<Step> steps(most_steps, {.score = INFINITY});
  for (const Detection* row : rows) {
    Step& step = steps[std::min(most_steps - 1, static_cast<int>((double{row->score} - lowest->score) / width))];
    step.score = std::min<double>(step.score, row->score);
    ++step.rows;
    step.accepted += row->verdict == Verdict::accepted ? 1 : 0;
    step.rejected += row->verdict == Verdict::rejected ? 1 : 0;
  }
  std::erase_if(steps, [](const Step& step) { return step.rows == 0; });
  return steps;
}

/// The steps' logits, or their scores where those are no probabilities, spread from -2 to 2.
std::vector<double> places_of(const std::vector<Step>& steps) {
  const bool are_probabilities = steps.front().score >= 0 && steps.back().score <= 1;
  std::vector<double> places;
  places.reserve(steps.size());
  for (const Step& step : steps) {
    const double chance = std::clamp(step.score, 0.005, 0.995);
    places.push_back(are_probabilities ? std::log(chance / (1 - chance)) : step.score);
  }
  const double middle = (places.front() + places.back()) / 2;
  const double unit = std::max(1e-9, (places.back() - places.front()) / 4);
  for (double& place : places) place = (place - middle) / unit;
  return places;
}

double log_posterior(const Curve& curve, const std::vector<Step>& steps, const std::vector<double>& places) {
  double sum =
      -(curve.intercept * curve.intercept + curve.slope * curve.slope) / (2 * prior_deviation * prior_deviation);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const int judged = steps[index].accepted + steps[index].rejected;
    if (judged == 0) continue;
    const double logit = curve.intercept + curve.slope * places[index];
    sum += steps[index].accepted * logit - judged * (std::max(logit, 0.0) + std::log1p(std::exp(-std::abs(logit))));
  }
  return sum;
}

/// A grid over all likely curves, with weights that add up to 1. Each round shrinks it to where the last one found
/// them.
std::vector<Curve> likely_curves(const std::vector<Step>& steps, const std::vector<double>& places) {
  constexpr int side = 49;
  constexpr double negligible_log_weight = -12;
  Curve low{-5 * prior_deviation, -5 * prior_deviation};
  Curve high{5 * prior_deviation, 5 * prior_deviation};
  std::vector<Curve> curves;
  for (int round = 0; round < 3; ++round) {
    const Curve pitch{(high.intercept - low.intercept) / (side - 1), (high.slope - low.slope) / (side - 1)};
    curves.clear();
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        Curve& curve =
            curves.emplace_back(Curve{low.intercept + row * pitch.intercept, low.slope + column * pitch.slope});
        curve.weight = log_posterior(curve, steps, places);
      }
    }
    const double best = std::ranges::max(curves, {}, &Curve::weight).weight;
    std::erase_if(curves, [&](const Curve& curve) { return curve.weight - best < negligible_log_weight; });
    for (Curve& curve : curves) curve.weight = std::exp(curve.weight - best);
    const auto [least_slope, most_slope] = std::ranges::minmax(curves, {}, &Curve::slope);
    low = {curves.front().intercept - 2 * pitch.intercept, least_slope.slope - 2 * pitch.slope};
    high = {curves.back().intercept + 2 * pitch.intercept, most_slope.slope + 2 * pitch.slope};
  }
  double total = 0;
  for (const Curve& curve : curves) total += curve.weight;
  for (Curve& curve : curves) curve.weight /= total;
  return curves;
}

/// Of a value for each curve.
Estimate estimate_from(const std::vector<double>& values, const std::vector<Curve>& curves) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return values[index]; });
  const auto quantile = [&](double share) {
    for (const std::size_t index : order) {
      if ((share -= curves[index].weight) <= 0) return values[index];
    }
    return values[order.back()];
  };
  return {quantile(0.5), quantile(0.05), quantile(0.95)};
}

}  // namespace

Precision Precision::of(const Detections& detections, int name, double wanted) {
  std::vector<const Detection*> rows;
  for (const Detection& row : detections.rows) {
    if (row.name == name && std::isfinite(row.score)) rows.push_back(&row);
  }
  if (rows.empty()) return {};
  Precision result{steps_of(rows)};
  for (const Step& step : result.steps) {
    result.accepted += step.accepted;
    result.rejected += step.rejected;
  }
  const std::vector<double> places = places_of(result.steps);
  const std::vector<Curve> curves =
      result.accepted + result.rejected > 0 ? likely_curves(result.steps, places) : std::vector<Curve>();

  std::vector<double> right_rows(curves.size());
  std::vector<double> precisions(curves.size());
  std::vector<double> thresholds(curves.size(), INFINITY);
  std::int64_t rows_above = 0;
  for (std::size_t index = result.steps.size(); index-- > 0;) {
    Step& step = result.steps[index];
    rows_above += step.rows;
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
      right_rows[curve] += static_cast<double>(step.rows) * curves[curve].chance_at(places[index]);
      precisions[curve] = right_rows[curve] / static_cast<double>(rows_above);
      if (precisions[curve] >= wanted) thresholds[curve] = step.score;
    }
    step.rows = rows_above;
    if (!curves.empty()) step.precision = estimate_from(precisions, curves);
  }
  if (!curves.empty()) result.threshold = estimate_from(thresholds, curves);
  return result;
}

std::int64_t Precision::rows_from(double score) const {
  const auto first = std::ranges::find_if(steps, [&](const Step& step) { return step.score >= score; });
  return first != steps.end() ? first->rows : 0;
}

std::string threshold_table(const Detections& detections, double wanted) {
  std::map<std::string, int> in_order;
  for (const std::string& name : detections.names) in_order.emplace(name, static_cast<int>(in_order.size()));
  CsvText csv;
  for (const auto& [name, index] : in_order) {
    const Precision precision = Precision::of(detections, index, wanted);
    if (precision.steps.empty()) continue;
    csv.text(name)
        .number(static_cast<double>(precision.steps.front().rows), 0)
        .number(precision.accepted, 0)
        .number(precision.rejected, 0);
    const auto [median, low, high] = precision.threshold;
    for (const double score : {median, low, high}) csv.number(std::isinf(score) ? NAN : score, 5);
    csv.number(std::isnan(median) ? NAN : static_cast<double>(precision.rows_from(median)), 0).end_row();
  }
  return "label,rows,accepted,rejected,threshold,threshold_low,threshold_high,rows_kept\n" + csv.take();
}

}  // namespace hopscope
