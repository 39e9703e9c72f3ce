#include "engine/inverse/dual_window.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "engine/base/errors.hpp"

namespace hopscope {

DualWindow DualWindow::of(const Analysis& analysis) {
  DualWindow dual{.window = make_window(analysis.window, analysis.size)};
  const auto hop = static_cast<std::size_t>(analysis.nominal_hop());
  std::vector<double> squares(std::min(hop, dual.window.size()));  // Of all frames, for each place within a hop.
  for (std::size_t n = 0; n < dual.window.size(); ++n) squares[n % hop] += dual.window[n] * dual.window[n];

  // Below this, not even double precision brings a sample back.
  constexpr double least_square = 1e-18;
  const double mean_square = std::accumulate(squares.begin(), squares.end(), 0.0) / analysis.size;
  std::size_t held = 0;
  for (const double square : squares) {
    if (square < least_square) continue;
    ++held;
    dual.error_gain += mean_square / square / static_cast<double>(hop);
  }
  dual.error_gain = std::sqrt(dual.error_gain);
  dual.missed_share = 1 - static_cast<double>(held) / static_cast<double>(hop);

  for (std::size_t n = 0; n < dual.window.size(); ++n)
    dual.weights.push_back(squares[n % hop] < least_square ? 0 : dual.window[n] / squares[n % hop]);
  return dual;
}

std::optional<std::string> DualWindow::missed_phrase(const Analysis& analysis) const {
  if (missed_share == 0) return std::nullopt;
  return fmt::format("With {}, size {} and hop {}, {:.3g} % of the samples count in no frame",
                     to_string(analysis.window), analysis.size, analysis.nominal_hop(), 100 * missed_share);
}

void DualWindow::require_every_sample(const Analysis& analysis) const {
  if (const auto phrase = missed_phrase(analysis))
    throw UsageError({*phrase, ", so there is no way back; use a smaller ", Setting{"hop"}, "."});
}

}  // namespace hopscope
