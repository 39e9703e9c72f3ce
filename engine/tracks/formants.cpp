// Linear prediction by Burg's method. The roots of the predictor are the resonances.

#include <fmt/core.h>
#include <soxr.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "engine/tracks/track.hpp"

namespace hopscope {
namespace {

constexpr int order = 2 * TrackRequest::formant_count;
constexpr double window_s = 0.05;
constexpr double emphasis_from_hz = 50;
/// A resonance this near to 0 Hz or to the ceiling only shapes the slope.
constexpr double edge_hz = 50;

using Polynomial = std::array<double, order + 1>;  ///< From the highest power down.
using Roots = std::array<std::complex<double>, order>;

/// With a filter that is flat almost to the new Nyquist frequency, since a slope there would take a resonance's place.
std::vector<float> resampled(std::span<const float> samples, double from_hz, double to_hz) {
  soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  quality.passband_end = 0.99;
  std::vector<float> out(static_cast<std::size_t>(static_cast<double>(samples.size()) * to_hz / from_hz) + 2);
  const soxr_error_t error = soxr_oneshot(from_hz, to_hz, 1, samples.data(), samples.size(), nullptr, out.data(),
                                          out.size(), nullptr, nullptr, &quality, nullptr);
  if (error != nullptr) throw UsageError(fmt::format("The sound cannot be resampled for formants: {}.", error));
  return out;
}

/// The frame is used up. Nothing for silence.
std::optional<Polynomial> burg(std::vector<double>& forward, std::vector<double>& backward) {
  backward = forward;
  Polynomial predictor{1};
  double* ahead = forward.data();
  double energy = 2 * std::transform_reduce(forward.begin(), forward.end(), forward.begin(), 0.0);
  const double least_energy = std::max(1e-30, 1e-13 * energy);
  for (std::size_t stage = 1, count = forward.size() - 1; stage <= order; ++stage, --count) {
    energy -= ahead[0] * ahead[0] + backward[count] * backward[count];
    ++ahead;
    if (!(energy > least_energy)) return stage > 1 ? std::optional(predictor) : std::nullopt;
    const double reflection = -2 * std::transform_reduce(ahead, ahead + count, backward.data(), 0.0) / energy;
    for (std::size_t n = 0; n < count; ++n) {
      const double earlier = ahead[n];
      ahead[n] += reflection * backward[n];
      backward[n] += reflection * earlier;
    }
    energy *= 1 - reflection * reflection;
    const Polynomial before = predictor;
    for (std::size_t index = 1; index <= stage; ++index) predictor[index] += reflection * before[stage - index];
  }
  return predictor;
}

/// Without the care for infinities that makes the standard operators slow.
std::complex<double> times(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Durand and Kerner's iteration, from the last frame's roots. Those are first turned off their symmetry, which would
/// keep a pair from becoming two real roots.
bool find_roots(const Polynomial& polynomial, Roots& roots) {
  constexpr int most_rounds = 200;
  for (auto& root : roots) root = times(root, {0.9999, 0.01}) + std::complex(0.0, 1e-3);
  for (int round = 0; round < most_rounds; ++round) {
    double largest_step = 0;
    for (auto& root : roots) {
      std::complex<double> value = 0;
      std::complex<double> spread = 1;
      for (const double coefficient : polynomial) value = times(value, root) + coefficient;
      for (const auto& other : roots) {
        if (&other != &root) spread = times(spread, root - other);
      }
      const double size = spread.real() * spread.real() + spread.imag() * spread.imag();
      const std::complex<double> step = times(value, std::conj(spread)) / size;
      root -= step;
      largest_step += std::abs(step.real()) + std::abs(step.imag());
    }
    if (!std::isfinite(largest_step)) return false;
    if (largest_step < 1e-5) return true;
  }
  return false;
}

Roots spread_roots() {
  Roots roots;
  for (int index = 0; index < order; ++index)
    roots.at(index) = std::polar(0.9, 2 * std::numbers::pi * (index + 0.4) / order);
  return roots;
}

void write_formants(const Roots& roots, double rate_hz, double* out) {
  std::vector<std::pair<double, double>> formants;
  for (const auto root : roots) {
    if (root.imag() <= 0) continue;
    const double hz = std::arg(root) * rate_hz / (2 * std::numbers::pi);
    if (hz > edge_hz && hz < rate_hz / 2 - edge_hz)
      formants.emplace_back(hz, std::abs(std::log(std::abs(root))) * rate_hz / std::numbers::pi);
  }
  std::ranges::sort(formants);
  for (std::size_t index = 0; index < std::min<std::size_t>(formants.size(), TrackRequest::formant_count); ++index) {
    out[index] = static_cast<float>(formants[index].first);
    out[index + TrackRequest::formant_count] = static_cast<float>(formants[index].second);
  }
}

std::vector<double> gaussian_window(int size) {
  const double edge = std::exp(-12.0);
  std::vector<double> weights(size);
  for (int n = 0; n < size; ++n)
    weights[n] = (std::exp(-48 * std::pow((n - (size - 1) / 2.0) / (size + 1), 2)) - edge) / (1 - edge);
  return weights;
}

}  // namespace

TrackBlock track_formants(const TrackRequest& request, FrameRange frames, const std::stop_token& stop) {
  const double source_hz = request.signal.rate_hz();
  const double rate_hz = 2 * request.settings.formant_ceiling_hz;
  const std::vector<double> window = gaussian_window(std::max(4 * order, static_cast<int>(window_s * rate_hz)));
  const double half_s = static_cast<double>(window.size()) / rate_hz / 2;
  const double emphasis = std::exp(-2 * std::numbers::pi * emphasis_from_hz / rate_hz);

  // The margin lets the resampler's filter settle.
  const double margin_s = half_s + 600 / rate_hz;
  const Range source{std::llround((request.time_of(frames.begin) - margin_s) * source_hz),
                     std::llround((request.time_of(frames.end - 1) + margin_s) * source_hz) + 1};
  std::vector<float> samples(source.size());
  request.signal.read(source, samples.data());
  if (source_hz != rate_hz) samples = resampled(samples, source_hz, rate_hz);
  const SharedGaps gaps = request.signal.recording->gaps();

  TrackBlock block(frames, order);
  std::vector<double> frame_samples(window.size());
  std::vector<double> spare;
  Roots roots = spread_roots();
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    throw_if_stopped(stop);
    if (!request.window_of(frame, std::llround(2 * half_s * source_hz), *gaps)) continue;
    const float* const own = &samples[std::llround(
        (request.time_of(frame) - half_s - static_cast<double>(source.begin) / source_hz) * rate_hz)];
    for (std::ptrdiff_t n = 0; n < std::ssize(window); ++n)
      frame_samples[n] = window[n] * (own[n] - emphasis * own[n - 1]);
    block.levels_db[frame - frames.begin] = power_to_db(static_cast<float>(
        std::transform_reduce(frame_samples.begin(), frame_samples.end(), frame_samples.begin(), 0.0)));

    const auto predictor = burg(frame_samples, spare);
    if (!predictor) continue;
    if (find_roots(*predictor, roots) || find_roots(*predictor, roots = spread_roots())) {
      write_formants(roots, rate_hz, block.at(frame));
    } else {
      roots = spread_roots();
    }
  }
  return block;
}

}  // namespace hopscope
