#include "engine/cross/lag_search.hpp"

#include <numeric>
#include <utility>

#include "engine/base/errors.hpp"
#include "engine/cross/loud_places.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

using LagSpectrum = std::vector<std::complex<double>>;

constexpr int excerpt_samples = 1 << 14;
constexpr int lag_fft_size = 1 << 16;
/// The whitening filter spreads an excerpt by about this much.
constexpr int lag_margin = 1 << 10;
constexpr int lags_per_block = lag_fft_size - excerpt_samples - 2 * lag_margin;

/// Each excerpt's conjugate spectrum, divided by their smoothed power. So hum and bass weigh no more than the rest, and
/// the peak is narrow.
std::vector<LagSpectrum> matched_filters(const Signal& signal, const std::vector<SampleRange>& excerpts) {
  RealDft dft(lag_fft_size);
  std::vector<LagSpectrum> filters;
  std::vector<double> sums(lag_fft_size / 2 + 2);  // Of the power below each bin.
  for (const SampleRange excerpt : excerpts) {
    std::vector<float> sound(excerpt.size());
    signal.read(excerpt, sound.data());
    // Sharp ends would be clicks, and match any edge in B.
    const double mean = std::accumulate(sound.begin(), sound.end(), 0.0) / static_cast<double>(sound.size());
    const double fade_samples = std::max(1.0, static_cast<double>(sound.size()) / 3);
    std::vector<double> faded(sound.size());
    for (std::size_t n = 0; n < sound.size(); ++n) {
      const double rise = std::min(1.0, static_cast<double>(std::min(n + 1, sound.size() - n)) / fade_samples);
      faded[n] = (sound[n] - mean) * rise * rise * (3 - 2 * rise);
    }
    const auto spectrum = dft.forward(faded);
    filters.emplace_back(spectrum.begin(), spectrum.end());
    for (std::size_t bin = 0; bin < spectrum.size(); ++bin) sums[bin + 1] += std::norm(spectrum[bin]);
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());

  constexpr std::int64_t reach_bins = lag_fft_size / lag_margin;
  constexpr double floor_share = 0.01;
  const std::int64_t bins = std::ssize(sums) - 1;
  for (std::int64_t bin = 0; bin < bins && sums.back() > 0; ++bin) {
    const Range near = Range{bin - reach_bins, bin + reach_bins + 1}.within({0, bins});
    const double power = (sums[near.end] - sums[near.begin]) / static_cast<double>(near.size());
    const double weight = 1 / (power + floor_share * sums.back() / static_cast<double>(bins));
    for (LagSpectrum& filter : filters) filter[bin] = std::conj(filter[bin]) * weight;
  }
  return filters;
}

/// The correlation at a block of lags, summed over the excerpts.
void correlate(const Signal& b, const std::vector<SampleRange>& excerpts, const std::vector<LagSpectrum>& filters,
               std::int64_t first_lag, RealDft& dft, std::span<float> out) {
  std::vector<float> sound(lag_fft_size);
  LagSpectrum sum(lag_fft_size / 2 + 1);
  for (std::size_t index = 0; index < excerpts.size(); ++index) {
    const std::int64_t first = excerpts[index].begin + first_lag - lag_margin;
    if (first >= b.length || first + lag_fft_size <= 0) continue;
    b.read({first, first + lag_fft_size}, sound.data());
    const auto spectrum = dft.forward(std::vector<double>(sound.begin(), sound.end()));
    for (std::size_t bin = 0; bin < sum.size(); ++bin) sum[bin] += spectrum[bin] * filters[index][bin];
  }
  std::ranges::copy(dft.inverse(sum).subspan(lag_margin, out.size()), out.begin());
}

}  // namespace

Lags likely_lags(const SignalPair& pair, SampleRange samples, const Backends& backends, const std::stop_token& stop,
                 const Progress& progress) {
  constexpr std::int64_t most_excerpts = 6;
  const std::vector<SampleRange> excerpts =
      loud_excerpts(pair.a, samples, most_excerpts, excerpt_samples, backends, stop, progress);
  if (excerpts.empty()) return {};
  const std::vector<LagSpectrum> filters = matched_filters(pair.a, excerpts);
  const Range lags = Range{-excerpts.back().end, pair.b.length - excerpts.front().begin}.within(
      {-longest_lag_samples, longest_lag_samples + 1});
  if (lags.empty()) return {};

  std::vector<float> scores(lags.size());
  std::vector<std::optional<RealDft>> dfts(available_threads());
  parallel_for(ceil_div(lags.size(), lags_per_block), [&](std::int64_t block, int worker) {
    throw_if_stopped(stop);
    if (!dfts[worker]) dfts[worker].emplace(lag_fft_size);
    const Range own = Range{block * lags_per_block, (block + 1) * lags_per_block}.within({0, lags.size()});
    correlate(pair.b, excerpts, filters, lags.begin + own.begin, *dfts[worker],
              std::span(scores).subspan(own.begin, own.size()));
  });

  const auto strongest = std::ranges::max_element(scores, {}, [](float score) { return std::abs(score); });
  Lags found{lags.begin + (strongest - scores.begin()), lags.begin + (strongest - scores.begin())};

  // Where both polarities fit, as half a period apart, the plain one is likelier.
  const float least = 0.8F * std::abs(*strongest);
  const float sign = std::ranges::max(scores) >= least ? 1 : -1;
  bool has_sign = sign * *strongest > 0;
  for (std::int64_t index = 1; index + 1 < lags.size(); ++index) {
    const float score = sign * scores[index];
    if (score < least || score < sign * scores[index - 1] || score < sign * scores[index + 1]) continue;
    if (!std::exchange(has_sign, true) || std::abs(lags.begin + index) < std::abs(found.shortest))
      found.shortest = lags.begin + index;
  }
  return found;
}

}  // namespace hopscope
