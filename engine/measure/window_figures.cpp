#include "engine/measure/window_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/dsp/dft.hpp"

namespace hopscope {
namespace {

constexpr int curve_points = 600;

void measure_response(const Window& window, int size, WindowFigures& figures) {
  constexpr int per_bin = 64;
  constexpr int shown_bins = 24;
  // Counted in bins, the response of a longer window is the same to well within the digits shown.
  const auto weights = make_window(window, std::min(size, 4096));
  RealDft dft(per_bin * static_cast<int>(weights.size()));
  const auto spectrum = dft.forward(weights);
  std::vector<double> db(spectrum.size());
  std::transform(spectrum.begin(), spectrum.end(), db.begin(), [&](std::complex<double> x) {
    return 10 * std::log10(std::norm(x) / std::norm(spectrum[0]) + 1e-30);
  });
  const double half_power_db = 10 * std::log10(0.5);
  std::size_t at = 1;
  while (at + 1 < db.size() && db[at] > half_power_db) ++at;
  figures.half_power_bins =
      2 * (static_cast<double>(at) - std::clamp((half_power_db - db[at]) / (db[at - 1] - db[at]), 0.0, 1.0)) / per_bin;
  while (at + 1 < db.size() && db[at + 1] < db[at]) ++at;
  figures.main_lobe_bins = 2.0 * static_cast<double>(at) / per_bin;
  if (at + 1 < db.size())
    figures.side_lobe_db = *std::max_element(db.begin() + static_cast<std::ptrdiff_t>(at), db.end());
  figures.scalloping_db = -db[per_bin / 2];
  for (int i = 0; i < std::min<int>(shown_bins * per_bin + 1, static_cast<int>(db.size())); i += 2) {
    figures.response.push_back({1.0 * i / per_bin, db[i]});
  }
}

void measure_overlap(const std::vector<double>& weights, std::int64_t hop, WindowFigures& figures) {
  const auto size = std::ssize(weights);
  std::vector<double> sum(std::min(hop, size));
  std::vector<double> best(sum.size());
  for (std::int64_t n = 0; n < size; ++n) {
    sum[n % hop] += weights[n];
    best[n % hop] = std::max(best[n % hop], std::abs(weights[n]));
  }
  const auto seen = std::count_if(best.begin(), best.end(), [](double weight) { return weight > 1e-9; });
  figures.unseen_fraction = 1 - static_cast<double>(seen) / static_cast<double>(hop);
  figures.weakest_weight =
      hop > size ? 0 : *std::min_element(best.begin(), best.end()) / *std::max_element(best.begin(), best.end());
  const auto [least_sum, greatest_sum] = std::ranges::minmax(sum);
  figures.has_flat_sum = hop <= size && least_sum > 0.99 * greatest_sum;
  const auto span = std::max(3 * hop, size);
  for (std::int64_t n = 0; n < span; n += std::max<std::int64_t>(1, span / curve_points)) {
    figures.overlap.push_back({static_cast<double>(n), n % hop < size ? sum[n % hop] : 0});
  }
}

}  // namespace

std::string WindowFigures::coverage() const {
  if (unseen_fraction > 0) {
    return fmt::format("This hop leaves {:.3g} % of the samples unseen: a short event there will not show at all.",
                       100 * unseen_fraction);
  }
  const double loss_db = -20 * std::log10(weakest_weight) + 0.0;
  if (has_flat_sum) {
    return fmt::format(
        "The sum is flat, so all samples count alike. In its nearest frame, a click reads at most {:.1f} dB low.",
        loss_db);
  }
  if (loss_db > 3.02) {
    return fmt::format("This hop leaves samples under-weighted: a click between two frames reads up to {:.1f} dB low.",
                       loss_db);
  }
  return fmt::format("Every sample is seen: a click reads at most {:.1f} dB low.", loss_db);
}

WindowFigures inspect_window(const Window& window, int size, std::int64_t hop) {
  WindowFigures figures;
  const auto weights = make_window(window, size);
  figures.noise_bandwidth_bins = noise_bandwidth_bins(weights);
  for (int n = 0; n < size; n += std::max(1, size / curve_points)) figures.shape.push_back({1.0 * n, weights[n]});
  measure_response(window, size, figures);
  measure_overlap(weights, hop, figures);
  return figures;
}

}  // namespace hopscope
