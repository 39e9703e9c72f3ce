#include "engine/dsp/tapers.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <numeric>

#include "engine/dsp/slepian.hpp"

namespace hopscope {
namespace {

using Shapes = std::vector<std::vector<double>>;

Shapes reassignment_shapes(const std::vector<double>& window, double middle) {
  const int size = static_cast<int>(window.size());
  const auto at = [&](int n) { return n >= 0 && n < size ? window[n] : 0.0; };
  Shapes shapes(3, window);
  for (int n = 0; n < size; ++n) {
    shapes[1][n] = (at(n + 1) - at(n - 1)) / 2;
    shapes[2][n] *= n - middle;
  }
  return shapes;
}

Tapers make_tapers(const Analysis& analysis, double rate_hz) {
  Shapes shapes = analysis.method == Method::multitaper
                      ? slepian_tapers(analysis.size, analysis.nw, analysis.taper_count())
                      : Shapes{make_window(analysis.window, analysis.size)};
  double tone_gain = 0;
  double energy = 0;
  for (const auto& shape : shapes) {
    tone_gain += std::pow(std::accumulate(shape.begin(), shape.end(), 0.0), 2);
    energy += std::inner_product(shape.begin(), shape.end(), shape.begin(), 0.0);
  }
  Tapers tapers{analysis.size, analysis.fft_size(), analysis.taper_count(), 0.25F, {}};
  double power_scale = 4 / tone_gain;
  if (analysis.method == Method::reassigned) {
    // All of a tone's bins add up in one place, so their sum is what must read the tone's level.
    power_scale = 4 / (energy * analysis.fft_size());
    shapes = reassignment_shapes(shapes[0], analysis.centered ? std::floor(analysis.size / 2.0) : analysis.size / 2.0);
  } else if (analysis.unit == Unit::psd) {
    power_scale = 2 / (energy * rate_hz);
    tapers.edge_gain = 0.5F;
  }
  const double scale = std::sqrt(power_scale);
  for (auto& shape : shapes) {
    shape.resize(tapers.fft_size);
    for (const double weight : shape) tapers.weights.push_back(static_cast<float>(weight * scale));
  }
  return tapers;
}

}  // namespace

std::shared_ptr<const Tapers> tapers_for(const Analysis& analysis, double rate_hz) {
  struct Entry {
    Analysis analysis;
    double rate_hz;
    std::shared_ptr<const Tapers> tapers;
  };
  constexpr std::size_t max_entries = 64;
  constexpr std::size_t max_weights = 8 << 20;
  static std::mutex mutex;
  static std::deque<Entry> recent;

  Analysis key = analysis;
  key.hop = Analysis::auto_hop;
  key.pool = Pool::max;
  {
    const std::scoped_lock lock(mutex);
    for (const auto& entry : recent) {
      if (entry.analysis == key && entry.rate_hz == rate_hz) return entry.tapers;
    }
  }
  auto tapers = std::make_shared<const Tapers>(make_tapers(key, rate_hz));
  const std::scoped_lock lock(mutex);
  recent.push_front({key, rate_hz, tapers});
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
