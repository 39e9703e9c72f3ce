#include "engine/dsp/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hopscope {
namespace {

constexpr std::size_t most_fitted_samples = 2048;
constexpr std::size_t highest_order = 24;

struct Predictor {
  std::vector<double> weights;  ///< Of the samples before the predicted one, the oldest first.
  double error_power = 0;       ///< The mean square of what it fails to predict.
};

double dot_product(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// The order rises until four steps in a row have found no more than chance would.
Predictor fit_predictor(std::span<const float> samples) {
  constexpr int most_idle_steps = 4;
  const double by_chance = 3 / std::sqrt(static_cast<double>(samples.size()));

  // At each order, forward[n] is the error in predicting a sample from those before it, and backward[n] that in
  // predicting the oldest of those from the ones after it.
  std::vector<double> forward_errors(samples.begin(), samples.end());
  std::vector<double> backward_errors = forward_errors;
  std::span<double> forward = forward_errors;
  std::span<double> backward = backward_errors;

  std::vector<double> filter;  // The error is x[n] + filter[0] x[n-1] + filter[1] x[n-2] + ...
  Predictor best{.error_power = dot_product(forward, forward) / static_cast<double>(samples.size())};
  double error_power = best.error_power;
  for (int idle_steps = 0;
       idle_steps < most_idle_steps && filter.size() < std::min(highest_order, samples.size() / 3);) {
    forward = forward.subspan(1);
    backward = backward.first(forward.size());
    const double energy = dot_product(forward, forward) + dot_product(backward, backward);
    if (!std::isnormal(energy)) break;
    const double reflection = -2 * dot_product(forward, backward) / energy;

    for (std::size_t n = 0; n < forward.size(); ++n) {
      const double before = forward[n];
      forward[n] += reflection * backward[n];
      backward[n] += reflection * before;
    }
    const std::vector<double> lower_order = filter;
    for (std::size_t lag = 0; lag < lower_order.size(); ++lag)
      filter[lag] += reflection * lower_order[lower_order.size() - 1 - lag];
    filter.push_back(reflection);
    error_power *= 1 - reflection * reflection;

    idle_steps = std::abs(reflection) < by_chance ? idle_steps + 1 : 0;
    if (idle_steps > 0) continue;
    best = {.weights = std::vector<double>(filter.size()), .error_power = error_power};
    std::transform(filter.rbegin(), filter.rend(), best.weights.begin(), std::negate());
  }
  return best;
}

}  // namespace

std::vector<float> predict_onward(std::span<const float> samples, std::size_t most_samples) {
  const auto [weights, error_power] = fit_predictor(samples.last(std::min(samples.size(), most_fitted_samples)));
  const std::size_t order = weights.size();
  if (order == 0) return {};

  const double faint = 0.01 * std::sqrt(error_power);
  std::vector<double> run(samples.end() - static_cast<std::ptrdiff_t>(order), samples.end());
  run.reserve(order + most_samples);
  for (std::size_t faint_samples = 0; run.size() < order + most_samples && faint_samples <= order;) {
    run.push_back(dot_product(weights, std::span(run).last(order)));
    faint_samples = std::abs(run.back()) <= faint ? faint_samples + 1 : 0;
  }
  return {run.begin() + static_cast<std::ptrdiff_t>(order), run.end()};
}

}  // namespace hopscope
