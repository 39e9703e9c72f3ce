#include "engine/source/synth.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

// Oscillators restart from the exact phase on every block. No error builds up, and a sample's value does not
// depend on the range that it was read in.
constexpr int block_size = 512;
using Block = std::array<double, block_size>;

double amplitude_of(double dbfs) { return std::pow(10, dbfs / 20); }

std::complex<double> phasor(long double turns) {
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(turns - std::floor(turns)));
}

/// sin(2 pi (f n + g n²)), with f and g in turns per sample.
class Oscillator {
 public:
  Oscillator(double amplitude, long double f, long double g) : amplitude_(amplitude), f_(f), g_(g) {
    for (int n = 0; n < block_size; ++n) from_start_[n] = phasor(f * n + g * n * n);
  }

  void add_to(Block& block, std::int64_t first) const {
    const auto at = static_cast<long double>(first);
    std::complex<double> carrier = amplitude_ * phasor((f_ + g_ * at) * at);
    const auto drift = phasor(2 * g_ * at);
    for (int n = 0; n < block_size; ++n) {
      block[n] += carrier.real() * from_start_[n].imag() + carrier.imag() * from_start_[n].real();
      if (g_ != 0) carrier *= drift;
    }
  }

 private:
  double amplitude_;
  long double f_;
  long double g_;
  std::array<std::complex<double>, block_size> from_start_;
};

/// Unit variance and close to Gaussian: the sum of four uniform numbers from a hash (SplitMix64) of the position.
double noise_at(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  bits ^= bits >> 31;
  const auto sum = static_cast<int>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48));
  return (sum - 2 * 0xFFFF) * (std::numbers::sqrt3 / 0x10000);
}

class Synthesiser final : public Recording {
 public:
  explicit Synthesiser(const SynthSpec& spec)
      : Recording(spec.rate_hz, 1), spec_(spec), length_(std::llround(spec.duration_s * spec.rate_hz)) {
    const long double rate = spec.rate_hz;
    for (const auto& sine : spec.sines) oscillators_.emplace_back(amplitude_of(sine.dbfs), sine.hz / rate, 0);
    if (const auto& chirp = spec.chirp) {
      oscillators_.emplace_back(amplitude_of(chirp->dbfs), chirp->from_hz / rate,
                                (chirp->to_hz - chirp->from_hz) / rate / (2.0L * length_));
    }
  }

  std::int64_t length() const override { return length_; }

  void read(Range range, float* out) const override {
    for (auto first = range.begin - range.begin % block_size; first < range.end; first += block_size) {
      const Block block = make_block(first);
      const auto part = range.within({first, first + block_size});
      for (auto n = part.begin; n < part.end; ++n) *out++ = static_cast<float>(block[n - first]);
    }
  }

 private:
  Block make_block(std::int64_t first) const {
    Block block{};
    for (const auto& oscillator : oscillators_) oscillator.add_to(block, first);
    if (spec_.noise_dbfs) {
      const double rms = amplitude_of(*spec_.noise_dbfs);
      for (int n = 0; n < block_size; ++n) block[n] += rms * noise_at(first + n);
    }
    if (spec_.clicks_per_second) add_clicks(block, first, *spec_.clicks_per_second);
    if (spec_.clicks_per_second && spec_.click_gap_s)
      add_clicks(block, first - std::llround(*spec_.click_gap_s * rate_hz()), *spec_.clicks_per_second);
    for (const auto& burst : spec_.bursts) add_burst(block, first, burst);
    if (spec_.warble) add_warble(block, first, *spec_.warble);
    return block;
  }

  void add_clicks(Block& block, std::int64_t first, double per_second) const {
    const double period = rate_hz() / per_second;
    for (auto click = std::max<std::int64_t>(0, static_cast<std::int64_t>(static_cast<double>(first) / period) - 1);;
         ++click) {
      const auto at = std::llround(std::floor((static_cast<double>(click) + 0.5) * period)) - first;
      if (at >= block_size) break;
      if (at >= 0) block[at] += 1;
    }
  }

  void add_burst(Block& block, std::int64_t first, const SynthSpec::Burst& burst) const {
    const double fade_s = std::min(0.005, burst.length_s / 4);
    const double amplitude = amplitude_of(burst.dbfs);
    for (int n = 0; n < block_size; ++n) {
      const double into_s = static_cast<double>(first + n) / rate_hz() - burst.start_s;
      const double from_edge_s = std::min(into_s, burst.length_s - into_s);
      if (from_edge_s <= 0) continue;
      const double fade = 0.5 - 0.5 * std::cos(std::numbers::pi * std::min(1.0, from_edge_s / fade_s));
      block[n] += amplitude * fade * phasor(burst.hz * into_s).imag();
    }
  }

  void add_warble(Block& block, std::int64_t first, const SynthSpec::Warble& warble) const {
    const double swing_turns = warble.deviation_hz / (2 * std::numbers::pi * warble.per_second);
    const double amplitude = amplitude_of(warble.dbfs);
    for (int n = 0; n < block_size; ++n) {
      const long double seconds = static_cast<long double>(first + n) / rate_hz();
      block[n] += amplitude *
                  phasor(warble.hz * seconds + swing_turns * (1 - phasor(warble.per_second * seconds).real())).imag();
    }
  }

  SynthSpec spec_;
  std::int64_t length_;
  std::vector<Oscillator> oscillators_;
};

void validate(const SynthSpec& spec) {
  const double samples = spec.duration_s * spec.rate_hz;
  if (samples < 0.5 || samples > limits::max_frames) {
    throw UsageError(
        {Setting{"duration"}, fmt::format(" must give from 1 to {} samples, not {:g}.", limits::max_frames, samples)});
  }
  const auto check_frequency = [&](const char* option, double hz) {
    if (spec.may_alias && hz >= 0) return;
    if (hz < 0 || hz > spec.rate_hz / 2.0) {
      const Phrase way_out = hz > 0 ? Phrase{" To let it fold back, give ", Setting{"alias"}, "."} : Phrase("");
      throw UsageError({Setting{option},
                        fmt::format(" must be from 0 Hz to half the rate ({} Hz), not {}.", spec.rate_hz / 2.0, hz),
                        way_out});
    }
  };
  for (const auto& sine : spec.sines) check_frequency("sine", sine.hz);
  if (spec.chirp) {
    check_frequency("chirp", spec.chirp->from_hz);
    check_frequency("chirp", spec.chirp->to_hz);
  }
  for (const auto& burst : spec.bursts) {
    check_frequency("burst", burst.hz);
    if (burst.length_s <= 0 || burst.start_s >= spec.duration_s)
      throw UsageError({Setting{"burst"}, " must have a length, and start before the signal ends."});
  }
  if (const auto& warble = spec.warble) {
    check_frequency("fm", warble->hz - warble->deviation_hz);
    check_frequency("fm", warble->hz + warble->deviation_hz);
    if (warble->per_second < 1e-3) throw UsageError({Setting{"fm"}, " must swing at least 0.001 times a second."});
  }
  if (spec.click_gap_s && !spec.clicks_per_second)
    throw UsageError({Setting{"click-gap"}, " needs ", Setting{"clicks"}, "."});
  if (spec.clicks_per_second && (*spec.clicks_per_second < 1e-6 || *spec.clicks_per_second > spec.rate_hz)) {
    throw UsageError(
        {Setting{"clicks"}, fmt::format(" must be from 0.000001 to the rate, not {}.", *spec.clicks_per_second)});
  }
}

}  // namespace

std::shared_ptr<const Recording> synthesise(const SynthSpec& spec) {
  validate(spec);
  return std::make_shared<Synthesiser>(spec);
}

std::string describe(const SynthSpec& spec) {
  std::vector<std::string> parts;
  if (spec.sines.size() == 1) parts.push_back(fmt::format("{} Hz sine", spec.sines[0].hz));
  if (spec.sines.size() > 1) parts.push_back(fmt::format("{} sines", spec.sines.size()));
  if (spec.chirp) parts.emplace_back("chirp");
  if (!spec.bursts.empty()) parts.emplace_back(spec.bursts.size() == 1 ? "burst" : "bursts");
  if (spec.warble) parts.emplace_back("FM");
  if (spec.noise_dbfs) parts.emplace_back("noise");
  if (spec.clicks_per_second) parts.emplace_back("clicks");
  return parts.empty() ? "silence" : fmt::format("{}", fmt::join(parts, " + "));
}

std::vector<std::string> to_arguments(const SynthSpec& spec) {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
  for (const auto& sine : spec.sines) add("--sine", fmt::format("{}:{}", sine.hz, sine.dbfs));
  if (spec.chirp) add("--chirp", fmt::format("{}:{}:{}", spec.chirp->from_hz, spec.chirp->to_hz, spec.chirp->dbfs));
  if (spec.noise_dbfs) add("--noise", fmt::format("{}", *spec.noise_dbfs));
  if (spec.clicks_per_second) add("--clicks", fmt::format("{}", *spec.clicks_per_second));
  if (spec.click_gap_s) add("--click-gap", fmt::format("{}", *spec.click_gap_s));
  for (const auto& burst : spec.bursts)
    add("--burst", fmt::format("{}:{}:{}:{}", burst.hz, burst.start_s, burst.length_s, burst.dbfs));
  if (const auto& warble = spec.warble)
    add("--fm", fmt::format("{}:{}:{}:{}", warble->hz, warble->deviation_hz, warble->per_second, warble->dbfs));
  if (spec.may_alias) words.emplace_back("--alias");
  add("--rate", fmt::format("{}", spec.rate_hz));
  add("--duration", fmt::format("{}", spec.duration_s));
  return words;
}

}  // namespace hopscope
