#include "engine/dsp/tapers.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <utility>

#include "engine/dsp/dft.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/platform/per_thread.hpp"
#include "engine/platform/process_mutex.hpp"

namespace hopscope {
namespace {

Tapers make_tapers(const Analysis& analysis, const FrequencyAxis& axis, const std::stop_token& stop) {
  auto [shapes, power_scale, edge_gain] = method_info(analysis.method).tapers(analysis, axis.rate_hz, stop);
  if (axis.is_complex) power_scale *= std::exchange(edge_gain, 1);
  Tapers tapers{.size = analysis.size,
                .fft_size = analysis.fft_size(),
                .count = analysis.taper_count(),
                .edge_gain = edge_gain,
                .are_for_complex = axis.is_complex};
  tapers.weights.reserve(shapes.size() * tapers.fft_size);

  const double scale = std::sqrt(power_scale);
  for (auto& shape : shapes) {
    throw_if_stopped(stop);
    shape.resize(tapers.fft_size);
    for (const double weight : shape) tapers.weights.push_back(static_cast<float>(weight * scale));
  }
  return tapers;
}

}  // namespace

std::vector<float> power_of_frame(std::span<const float> values, const Tapers& tapers, const std::stop_token& stop) {
  // Making a plan takes longer than using it, so each thread keeps its last one, unless that is large.
  constexpr int largest_kept_size = 1 << 16;
  auto& kept = of_this_thread([] { return std::pair<int, std::shared_ptr<RealDft>>(); });
  const auto dft = kept.first == tapers.fft_size ? kept.second : std::make_shared<RealDft>(tapers.fft_size);
  if (tapers.fft_size <= largest_kept_size) kept = {tapers.fft_size, dft};

  const std::size_t step = tapers.are_for_complex ? 2 : 1;
  std::vector<double> tapered(values.size() / step);
  const auto spectrum_of = [&](int taper, std::size_t part) {
    for (std::size_t n = 0; n < tapered.size(); ++n)
      tapered[n] = 1.0 * values[n * step + part] * tapers.taper(taper)[n];
    return dft->forward(tapered);
  };

  std::vector<float> power(tapers.are_for_complex ? tapers.fft_size : tapers.fft_size / 2 + 1);
  std::vector<std::complex<double>> both_sides;
  for (int taper = 0; taper < tapers.count; ++taper) {
    throw_if_stopped(stop);
    auto spectrum = spectrum_of(taper, 0);
    if (tapers.are_for_complex) {
      const std::vector of_i(spectrum.begin(), spectrum.end());
      spectrum = both_sides = two_sided<double>(of_i, spectrum_of(taper, 1), tapers.fft_size);
    }
    for (std::size_t bin = 0; bin < power.size(); ++bin) power[bin] += static_cast<float>(std::norm(spectrum[bin]));
  }
  power.front() *= tapers.edge_gain;
  if (tapers.fft_size % 2 == 0) power.back() *= tapers.edge_gain;
  return power;
}

std::shared_ptr<const Tapers> unscaled_taper(std::span<const double> window, int fft_size) {
  Tapers taper{.size = static_cast<int>(window.size()),
               .fft_size = fft_size,
               .count = 1,
               .weights = {window.begin(), window.end()}};
  taper.weights.resize(fft_size);
  return std::make_shared<const Tapers>(std::move(taper));
}

std::shared_ptr<const Tapers> tapers_for(const Analysis& analysis, const FrequencyAxis& axis,
                                         const std::stop_token& stop) {
  struct Entry {
    Analysis analysis;
    double rate_hz;
    std::shared_ptr<const Tapers> tapers;
  };
  constexpr std::size_t max_entries = 64;
  constexpr std::size_t max_weights = 8 << 20;
  static ProcessMutex mutex;
  static std::deque<Entry> recent;

  Analysis key = analysis;
  key.hop = Analysis::auto_hop;
  key.pool = Pool::max;
  {
    const std::scoped_lock lock(mutex);
    for (const auto& entry : recent) {
      if (entry.analysis == key && entry.rate_hz == axis.rate_hz && entry.tapers->are_for_complex == axis.is_complex)
        return entry.tapers;
    }
  }
  auto tapers = std::make_shared<const Tapers>(make_tapers(key, axis, stop));
  const std::scoped_lock lock(mutex);
  recent.push_front({key, axis.rate_hz, tapers});
  std::size_t kept = 1;
  std::size_t weights = 0;
  while (kept < std::min(recent.size(), max_entries) &&
         (weights += recent[kept].tapers->weights.size()) < max_weights) {
    ++kept;
  }
  recent.resize(kept);
  return tapers;
}

}  // namespace hopscope
