#include "engine/measure/probe.hpp"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <utility>

#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/grid.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/platform/per_thread.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

/// Sums are taken over blocks of this many samples, so that they fit the processor's vectors.
constexpr std::size_t block = 32;
constexpr std::size_t blocks_at_once = 4;
/// Each thread keeps its last window up to this size, since making it takes longer than using it.
constexpr int largest_kept_size = 1 << 16;

std::vector<double> weights_of(const Window& window, int size) {
  auto& kept = of_this_thread([] { return std::pair<Window, std::vector<double>>(); });
  if (size > largest_kept_size) return make_window(window, size);
  if (kept.first != window || std::ssize(kept.second) != size) kept = {window, make_window(window, size)};
  return kept.second;
}

/// The sum of values[n] e^(i angle n), for a multiple of blocks_at_once blocks.
std::complex<double> turned_sum(const std::vector<double>& values, double angle) {
  // Each place in a block is summed over the blocks first, turned by the phase at their starts.
  std::array<double, block> re{};
  std::array<double, block> im{};
  std::complex<double> phase = 1;
  const std::complex<double> block_turn = std::polar(1.0, angle * block);
  for (std::size_t first = 0; first < values.size(); first += blocks_at_once * block) {
    std::array<std::complex<double>, blocks_at_once> phases;
    for (auto& own : phases) own = std::exchange(phase, phase * block_turn);
    for (std::size_t place = 0; place < block; ++place) {
      for (std::size_t index = 0; index < blocks_at_once; ++index) {
        re[place] += values[first + index * block + place] * phases[index].real();
        im[place] += values[first + index * block + place] * phases[index].imag();
      }
    }
  }

  std::complex<double> sum = 0;
  const std::complex<double> turn = std::polar(1.0, angle);
  for (std::size_t place = block; place-- > 0;) sum = sum * turn + std::complex(re[place], im[place]);
  return sum;
}

}  // namespace

Probe::Probe(const Signal& signal, const Analysis& analysis, std::int64_t start, const std::stop_token& stop)
    : axis_(signal.frequencies()),
      rate_hz_(signal.rate_hz()),
      hz_per_bin_(rate_hz_ / analysis.fft_size()),
      first_bin_hz_(axis_.hz_of_bin(0, analysis.fft_size())),
      size_(analysis.size),
      unit_(analysis.unit),
      search_half_bins_(analysis.window.type == WindowType::flattop ? 5 : 2) {
  require_one_tuning(signal);
  const std::size_t parts = signal.values_per_sample();
  std::vector<float> values(size_ * parts);
  signal.read_values({start, start + size_}, values.data());
  const bool has_spectra = method_info(analysis.method).has_frame_spectra;
  const auto tapers = tapers_for(has_spectra ? analysis : analysis.plain(), axis_, stop);
  levels_ = power_of_frame(values, *tapers, stop);
  cpu::to_db(levels_.data(), levels_.size());

  // A flat-top window has no one best frequency, and its negative weights have no meaning in a fit.
  fit_weights_ =
      weights_of(analysis.window.type == WindowType::flattop ? Window{WindowType::blackman_harris} : analysis.window,
                 analysis.size);
  for (int n = 0; n < analysis.size; ++n) {
    if (start + n < 0 || start + n >= signal.length) fit_weights_[n] = 0;
  }
  fit_weights_.resize(ceil_div(analysis.size, blocks_at_once * block) * blocks_at_once * block);
  for (std::size_t part = 0; part < parts; ++part) {
    std::vector<double>& weighted = weighted_.emplace_back(fit_weights_.size());
    for (int n = 0; n < size_; ++n) {
      weighted[n] = values[n * parts + part] * fit_weights_[n];
      energy_ += values[n * parts + part] * weighted[n];
    }
  }
  weight_sum_ = std::reduce(fit_weights_.begin(), fit_weights_.end());
}

Probe Probe::at_time(const Signal& whole, const Analysis& analysis, double seconds, const std::stop_token& stop) {
  const Signal signal = tuned_at(whole, seconds);
  const auto frames = FrameGrid::of(signal.length, analysis.size, analysis.nominal_hop(), analysis.centered);
  std::int64_t nearest = std::llround(frames.frame_at(seconds * signal.rate_hz()));
  const auto sample = static_cast<std::int64_t>(seconds * signal.rate_hz());
  for (const SampleRange stretch : signal.recording->gaps()->stretches({sample, sample + 1}, signal.length)) {
    const Range own = frames_in_stretch(frames, stretch, signal.length);
    nearest = std::clamp(nearest, own.begin, own.end - 1);
  }
  return {signal, analysis, frames.start(std::max<std::int64_t>(0, std::min(nearest, frames.count - 1))), stop};
}

std::int64_t Probe::bin_of(double hz) const {
  return std::clamp<std::int64_t>(std::llround((hz - first_bin_hz_) / hz_per_bin_), 0, std::ssize(levels_) - 1);
}

float Probe::level_at(double hz) const { return axis_.clamp(hz) == hz ? levels_[bin_of(hz)] : floor_db; }

std::optional<Peak> Probe::peak_near(double low_hz, double high_hz) const {
  const auto last = std::ssize(levels_) - 1;
  // A peak inside the range may have its strongest bin just outside.
  std::vector<std::int64_t> tops;
  const int beyond = static_cast<int>(search_half_bins_ * std::ssize(levels_) / size_);
  for (auto bin = std::max<std::int64_t>(0, bin_of(low_hz) - beyond); bin <= std::min(last, bin_of(high_hz) + beyond);
       ++bin) {
    const float level = levels_[bin];
    if (level > floor_db && level >= levels_[std::max<std::int64_t>(0, bin - 1)] &&
        level >= levels_[std::min(last, bin + 1)])
      tops.push_back(bin);
  }
  std::ranges::stable_sort(tops, std::greater(), [&](std::int64_t bin) { return levels_[bin]; });

  constexpr std::size_t most_tries = 3;  // The strongest at each end may turn out to lie outside.
  for (const std::int64_t bin : std::span(tops).first(std::min(most_tries, tops.size()))) {
    const Peak peak = fit(first_bin_hz_ + static_cast<double>(bin) * hz_per_bin_, axis_.lowest_hz, axis_.highest_hz);
    if (peak.hz >= low_hz && peak.hz <= high_hz) return peak;
  }
  return std::nullopt;
}

/// Weighted least squares for a cos + b sin. Fitting both at once accounts for the tone's mirror image.
Probe::Fit Probe::fit_at(double hz) const {
  const double angle = 2 * std::numbers::pi * (hz - axis_.center_hz) / rate_hz_;
  if (axis_.is_complex) {  // It has none.
    const std::complex<double> sum =
        turned_sum(weighted_[0], -angle) + std::complex(0.0, 1.0) * turned_sum(weighted_[1], -angle);
    return weight_sum_ > 0 ? Fit{std::norm(sum) / weight_sum_, std::abs(sum) / weight_sum_} : Fit{};
  }
  // The weighted sums of cos², sin² and cos sin follow from that at twice the angle.
  const std::complex<double> doubled = turned_sum(fit_weights_, 2 * angle);
  const double cc = (weight_sum_ + doubled.real()) / 2;
  const double ss = (weight_sum_ - doubled.real()) / 2;
  const double cs = doubled.imag() / 2;
  const std::complex<double> product = turned_sum(weighted_.front(), angle);
  const double xc = product.real();
  const double xs = product.imag();

  const double determinant = cc * ss - cs * cs;
  if (determinant < 1e-6 * (cc + ss) * (cc + ss) || cc <= 0)
    return cc > 0 ? Fit{xc * xc / cc, std::abs(xc / cc)} : Fit{};
  const double a = (xc * ss - xs * cs) / determinant;
  const double b = (xs * cc - xc * cs) / determinant;
  return {a * xc + b * xs, std::hypot(a, b)};
}

Peak Probe::peak_at(double hz) const {
  const Fit sine = fit_at(hz);
  const double unexplained = energy_ > 0 ? std::max(0.0, 1 - sine.explained / energy_) : 1;

  const double dbfs = std::max<double>(floor_db, 20 * std::log10(sine.amplitude));
  return {.hz = hz,
          .dbfs = dbfs,
          .level_db = unit_ == Unit::dbfs ? dbfs : level_at(hz),
          .step_hz = std::min(0.01, std::sqrt(unexplained) / 10) * rate_hz_ / size_};
}

Peak Probe::fit(double hz, double low_hz, double high_hz) const {
  // The search starts from the best of a coarse scan, since a wide main lobe can put the strongest bin off centre.
  const double bin_hz = rate_hz_ / size_;
  // Less than half a period in the frame cannot be told from an offset, and would fit with any amplitude.
  const double margin_hz = axis_.is_complex ? 0 : bin_hz / 2;
  const double lowest = std::max(low_hz, axis_.lowest_hz + margin_hz);
  const double highest = std::min(high_hz, axis_.highest_hz - margin_hz);
  if (lowest > highest) return peak_at(hz);
  double centre = std::clamp(hz, lowest, highest);
  double best = fit_at(centre).explained;
  const auto consider = [&](double candidate) {
    const double explained = fit_at(candidate).explained;
    if (explained > best) {
      best = explained;
      centre = candidate;
    }
    return explained;
  };
  for (int step = -search_half_bins_; step <= search_half_bins_; ++step) {
    if (step != 0) consider(std::clamp(hz + step * bin_hz / 2, lowest, highest));
  }
  // Ever closer parabolas. Near a limit, their three points all lie on one side of it.
  for (const double step_bins : {1.0 / 4, 1.0 / 32, 1.0 / 1024}) {
    const double step = std::min(step_bins * bin_hz, (highest - lowest) / 2);
    const double middle = std::min(std::max(centre, lowest + step), highest - step);
    const double own = middle == centre ? best : consider(middle);
    const double below = consider(std::max(middle - step, lowest));
    const double above = consider(std::min(middle + step, highest));
    if (const double curvature = below - 2 * own + above; curvature < 0)
      consider(std::clamp(middle + step * std::clamp((below - above) / (2 * curvature), -2.0, 2.0), lowest, highest));
  }
  const bool at_edge = hz < axis_.lowest_hz + margin_hz || hz > axis_.highest_hz - margin_hz;
  const double edge_hz = hz - axis_.lowest_hz < axis_.highest_hz - hz ? axis_.lowest_hz : axis_.highest_hz;
  const bool fits_edge = at_edge && edge_hz >= low_hz && edge_hz <= high_hz &&
                         (centre == lowest || centre == highest || fit_at(edge_hz).explained >= best);
  return peak_at(fits_edge ? edge_hz : centre);
}

}  // namespace hopscope
