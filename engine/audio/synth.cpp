#include "engine/audio/synth.hpp"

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
    if (spec_.clicks_per_second) {
      const double period = rate_hz() / *spec_.clicks_per_second;
      for (auto click = static_cast<std::int64_t>(static_cast<double>(first) / period) - 1;; ++click) {
        const auto at = std::llround(std::floor((static_cast<double>(click) + 0.5) * period)) - first;
        if (at >= block_size) break;
        if (at >= 0) block[at] += 1;
      }
    }
    return block;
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
    if (hz < 0 || hz > spec.rate_hz / 2.0) {
      throw UsageError({Setting{option},
                        fmt::format(" must be from 0 Hz to half the rate ({} Hz), not {}.", spec.rate_hz / 2.0, hz)});
    }
  };
  for (const auto& sine : spec.sines) check_frequency("sine", sine.hz);
  if (spec.chirp) {
    check_frequency("chirp", spec.chirp->from_hz);
    check_frequency("chirp", spec.chirp->to_hz);
  }
  if (spec.clicks_per_second && (*spec.clicks_per_second < 1e-6 || *spec.clicks_per_second > spec.rate_hz)) {
    throw UsageError(
        {Setting{"clicks"}, fmt::format(" must be from 0.000001 to the rate, not {}.", *spec.clicks_per_second)});
  }
}

}  // namespace

SynthSpec SynthSpec::demo() {
  return {{{3000, -24}, {3060, -24}, {440, -18}}, Chirp{200, 22000, -20}, -66, 2, 48000, 8};
}

std::shared_ptr<const Recording> synthesise(const SynthSpec& spec) {
  validate(spec);
  return std::make_shared<Synthesiser>(spec);
}

std::string describe(const SynthSpec& spec) {
  std::vector<std::string> parts;
  if (spec.sines.size() == 1) parts.push_back(fmt::format("{} Hz sine", spec.sines[0].hz));
  if (spec.sines.size() > 1) parts.push_back(fmt::format("{} sines", spec.sines.size()));
  if (spec.chirp) parts.emplace_back("chirp");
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
  add("--rate", std::to_string(spec.rate_hz));
  add("--duration", fmt::format("{}", spec.duration_s));
  return words;
}

}  // namespace hopscope
