#include "engine/cross/alignment.hpp"

#include <fmt/core.h>

#include <bit>
#include <numbers>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/cross/lag_search.hpp"
#include "engine/cross/shifted.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t fewest_frames = 4;
constexpr std::int64_t fewest_samples = fewest_frames * limits::min_size;

/// Sums of products of the two signals' samples.
struct Products {
  double aa = 0;
  double bb = 0;
  double ab = 0;
  double a = 0;
  double b = 0;
  double count = 0;

  /// An offset is no sound, and any two would otherwise seem to fit.
  std::array<double, 3> without_offsets() const { return {aa - a * a / count, bb - b * b / count, ab - a * b / count}; }
};

struct SamplePart {
  SampleRange samples;
};

/// Leaves out the gaps of either signal.
class ProductReducer final : public Reducer<SamplePart, Products> {
 public:
  ProductReducer(const SignalPair& pair, SampleRange samples) : pair_(pair), samples_(samples) {
    for (const Range of_a : pair.a.recording->gaps()->stretches(samples, pair.a.length)) {
      for (const Range of_b : pair.b.recording->gaps()->stretches(samples.within(of_a), pair.b.length))
        rest_.push_back(samples.within(of_a).within(of_b));
    }
    std::ranges::reverse(rest_);
  }

  ScanPlan plan(const Backend& /*backend*/) const override { return {pair_.b, samples_, {}, 2}; }

  std::optional<SamplePart> next_part(const PartAdvice& /*advice*/) override {
    constexpr std::int64_t part_samples = 1 << 18;
    while (!rest_.empty() && rest_.back().empty()) rest_.pop_back();
    if (rest_.empty()) return std::nullopt;
    const SampleRange part = rest_.back().within({0, rest_.back().begin + part_samples});
    rest_.back().begin = part.end;
    return SamplePart{part};
  }

  Products reduce(const SamplePart& part, const FrameReader& reader) const override {
    std::vector<float> a;
    std::vector<float> b;
    reader.read_samples(pair_.a, part.samples, a);
    reader.read_samples(pair_.b, part.samples, b);
    Products sums{.count = static_cast<double>(a.size())};
    for (std::size_t n = 0; n < a.size(); ++n) {
      sums.aa += double{a[n]} * a[n];
      sums.bb += double{b[n]} * b[n];
      sums.ab += double{a[n]} * b[n];
      sums.a += a[n];
      sums.b += b[n];
    }
    return sums;
  }

  void merge(const SamplePart& /*part*/, Products&& sums) override {
    total = {total.aa + sums.aa, total.bb + sums.bb, total.ab + sums.ab,
             total.a + sums.a,   total.b + sums.b,   total.count + sums.count};
  }

  Products total;

 private:
  const SignalPair& pair_;
  SampleRange samples_;
  std::vector<SampleRange> rest_;  ///< The last comes first.
};

double radians_per_sample(const Transfer& transfer, std::size_t bin) {
  return std::numbers::pi * static_cast<double>(bin) / static_cast<double>(transfer.bins.size() - 1);
}

/// The lowest bins hold the offsets, which say nothing of a delay.
constexpr std::size_t first_sound_bin = 2;

/// The correlation of the two signals at a lag, with its first two derivatives.
std::array<double, 3> correlation_at(const Transfer& transfer, double lag) {
  std::array<double, 3> sums{};
  for (std::size_t bin = first_sound_bin; bin < transfer.bins.size(); ++bin) {
    const double omega = radians_per_sample(transfer, bin);
    const std::complex<double> turned = transfer.bins[bin].cross * std::polar(1.0, omega * lag);
    sums = {sums[0] + turned.real(), sums[1] - omega * turned.imag(), sums[2] - omega * omega * turned.real()};
  }
  return sums;
}

/// Climbs from 0 to the correlation's nearest peak, or its nearest trough if it is negative there.
double lag_of_peak(const Transfer& transfer) {
  constexpr int most_steps = 200;
  constexpr double longest_step = 0.25;
  const double sign = std::copysign(1.0, correlation_at(transfer, 0)[0]);
  double lag = 0;
  for (int count = 0; count < most_steps; ++count) {
    const auto [value, slope, bend] = correlation_at(transfer, lag);
    const double newton = sign * bend < 0 ? -slope / bend : std::copysign(longest_step, sign * slope);
    lag += std::clamp(newton, -longest_step, longest_step);
    if (std::abs(newton) < 1e-7) break;
  }
  return lag;
}

/// Whether some wide band has the phases of this lag. Every bin counts alike, so that one loud call which happens to
/// resemble another does not.
bool has_band_in_phase(const Transfer& transfer, double lag, double sign) {
  constexpr double least_agreement = 0.75;
  const std::size_t band_bins = std::max<std::size_t>(48, transfer.bins.size() / 16);
  std::vector<double> sums{0};
  for (std::size_t bin = first_sound_bin; bin < transfer.bins.size(); ++bin) {
    const std::complex<double> cross = transfer.bins[bin].cross;
    const double angle = std::arg(cross) + radians_per_sample(transfer, bin) * lag;
    sums.push_back(sums.back() + (std::norm(cross) > 0 ? sign * std::cos(angle) : 0));
    if (sums.size() > band_bins &&
        sums.back() - sums[sums.size() - 1 - band_bins] > least_agreement * static_cast<double>(band_bins))
      return true;
  }
  return false;
}

/// Of the frame with this middle, as far as it lies among the samples, and without their offset.
std::vector<std::complex<double>> cut_spectrum_at(std::int64_t middle, const Signal& signal, SampleRange samples,
                                                  const Tapers& taper) {
  const std::int64_t first = middle - taper.size / 2;
  const SampleRange inside = samples.within({first, first + taper.size});
  std::vector<float> sound(inside.size());
  signal.read(inside, sound.data());
  const double mean = std::accumulate(sound.begin(), sound.end(), 0.0) / static_cast<double>(sound.size());
  std::vector<double> frame(taper.size);
  for (auto n = inside.begin; n < inside.end; ++n)
    frame[n - first] = (sound[n - inside.begin] - mean) * taper.weights[n - first];
  RealDft dft(taper.size);
  const auto spectrum = dft.forward(frame);
  return {spectrum.begin(), spectrum.end()};
}

/// Whole frames hardly hold the first and last samples. So where nearly all the sound lies there, as in an impulse
/// response, frames that overhang the ends take their place. Other sounds would be disturbed by being cut off.
Transfer with_loud_ends(const Transfer& whole, const SignalPair& pair, const Analysis& analysis, SampleRange samples) {
  Transfer of_ends{std::vector<Transfer::Bin>(whole.bins.size()), whole.hz_per_bin};
  const auto taper = tapers_for(analysis, pair.b.frequencies());
  for (const std::int64_t middle : {samples.begin, samples.end - analysis.size / 2, samples.end}) {
    const auto a = cut_spectrum_at(middle, pair.a, samples, *taper);
    const auto b = cut_spectrum_at(middle, pair.b, samples, *taper);
    for (std::size_t bin = 0; bin < a.size(); ++bin) of_ends.bins[bin].cross += std::conj(a[bin]) * b[bin];
  }

  const auto shared_power = [](const Transfer& transfer) {
    double sum = 0;
    for (const Transfer::Bin& bin : std::span(transfer.bins).subspan(first_sound_bin)) sum += std::abs(bin.cross);
    return sum;
  };
  constexpr double least_ratio = 4;
  return shared_power(of_ends) > least_ratio * shared_power(whole) ? of_ends : whole;
}

/// Within a few samples of this lag.
std::optional<Alignment> fit_near(std::int64_t lag, const SignalPair& pair, SampleRange samples,
                                  const Backends& backends, const std::stop_token& stop, const Progress& progress) {
  const SampleRange shared = SampleRange(samples.begin + lag, samples.end + lag).within({0, pair.b.length});

  if (shared.size() < fewest_samples) return std::nullopt;

  constexpr std::uint64_t largest_size = 8192;
  const auto size =
      static_cast<int>(std::min(largest_size, std::bit_floor<std::uint64_t>(shared.size() / fewest_frames)));
  const Analysis analysis{.size = size, .hop = size / 2};
  const SignalPair near = without_delay(pair, static_cast<double>(lag));
  const Transfer transfer =
      with_loud_ends(Transfer::of(near, analysis, shared, backends, stop, progress.step(0, 2)), near, analysis, shared);
  // A delay of whole samples then cancels exactly.
  constexpr double least_fraction = 1e-3;
  double rest = lag_of_peak(transfer);
  if (std::abs(rest - std::round(rest)) < least_fraction) rest = std::round(rest);

  const double delay_samples = static_cast<double>(lag) + rest;
  const SignalPair moved = without_delay(pair, delay_samples);
  ProductReducer reducer(moved, shared);
  scan(backends, reducer, stop, progress.step(1, 2));
  const auto [aa, bb, ab] = reducer.total.without_offsets();
  if (!(aa > 0 && bb > 0) || ab == 0) return std::nullopt;

  constexpr double least_share_alone = 0.5;
  constexpr double least_residual = 1e-15;
  const double explained = ab * ab / (aa * bb);
  const bool overlaps_well = 2 * shared.size() >= std::min(samples.size(), pair.b.length);
  if (!(overlaps_well && explained >= least_share_alone) && !has_band_in_phase(transfer, rest, std::copysign(1.0, ab)))
    return std::nullopt;
  return Alignment{delay_samples, ab / aa, 10 * std::log10(std::max(1 - explained, least_residual))};
}

}  // namespace

SignalPair without_delay(const SignalPair& pair, double delay_samples) {
  return {Signal::of(shifted(pair.a.recording, delay_samples, 1, pair.b.length), pair.a.channel), pair.b};
}

std::optional<Alignment> Alignment::of(const SignalPair& pair, SampleRange samples, const Backends& backends,
                                       const std::stop_token& stop, const Progress& progress) {
  samples = samples.within({0, pair.a.length});
  if (std::min(samples.size(), pair.b.length) < fewest_samples)
    throw UsageError(fmt::format("Finding a delay takes at least {} samples of both A and B.", fewest_samples));
  constexpr double share_of_lags = 0.15;
  const Lags lags = likely_lags(pair, samples, backends, stop, progress.between(0, share_of_lags));
  const Progress fitting = progress.between(share_of_lags, 1);
  if (lags.shortest == lags.best) return fit_near(lags.best, pair, samples, backends, stop, fitting);

  const auto best = fit_near(lags.best, pair, samples, backends, stop, fitting.step(0, 2));
  const auto shortest = fit_near(lags.shortest, pair, samples, backends, stop, fitting.step(1, 2));
  if (!best || !shortest) return best ? best : shortest;
  // A tone that starts or ends at once is disturbed that much by any shift.
  constexpr double as_good_as_exact_db = -45;
  constexpr double margin_db = 0.5;
  return shortest->residual_db <= std::max(best->residual_db + margin_db, as_good_as_exact_db) ? shortest : best;
}

std::string Alignment::sentence(double rate_hz) const {
  return fmt::format("B is {:.4f} ms ({:.2f} samples) {} and {:.2f} dB {}{}. What is left lies {:.1f} dB below B.",
                     1000 * std::abs(delay_samples) / rate_hz, std::abs(delay_samples),
                     delay_samples < 0 ? "earlier" : "later", std::abs(gain_db()), gain_db() < 0 ? "quieter" : "louder",
                     gain < 0 ? ", and inverted" : "", std::abs(residual_db));
}

}  // namespace hopscope
