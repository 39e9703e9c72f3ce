#include "engine/waveform/envelope.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

constexpr Extremes nothing{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
constexpr std::int64_t read_samples = 1 << 16;
constexpr std::int64_t most_blocks = 1 << 20;

Extremes merged(Extremes a, Extremes b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Extremes extremes_of(std::span<const float> samples) {
  // Independent lanes, which the compiler turns into SIMD.
  constexpr std::size_t lanes = 32;
  std::array<float, lanes> low;
  std::array<float, lanes> high;
  low.fill(nothing.low);
  high.fill(nothing.high);
  for (; samples.size() >= lanes; samples = samples.subspan(lanes)) {
    for (std::size_t i = 0; i < lanes; ++i) {
      low[i] = samples[i] < low[i] ? samples[i] : low[i];
      high[i] = samples[i] > high[i] ? samples[i] : high[i];
    }
  }
  Extremes all{*std::min_element(low.begin(), low.end()), *std::max_element(high.begin(), high.end())};
  for (const float sample : samples) all = merged(all, {sample, sample});
  return all;
}

Extremes read_extremes(const Signal& signal, Range range, std::vector<float>& buffer) {
  Extremes all = nothing;
  for (const SampleRange stretch : signal.recording->gaps()->stretches(range, signal.length)) {
    const Range recorded = stretch.within(range);
    for (auto at = recorded.begin; at < recorded.end; at += read_samples) {
      const Range part = recorded.within({at, at + read_samples});
      buffer.resize(part.size() * signal.values_per_sample());
      signal.read_values(part, buffer.data());
      all = merged(all, extremes_of(buffer));
    }
  }
  return all;
}

}  // namespace

void Envelope::summarise(Range blocks, const std::stop_token& stop) {
  std::vector<float> buffer;
  for (auto block = blocks.begin; block < blocks.end; ++block) {
    if (blocks_[block].low <= blocks_[block].high) continue;
    throw_if_stopped(stop);
    blocks_[block] = read_extremes(
        signal_, {block * block_samples_, std::min(signal_.length, (block + 1) * block_samples_)}, buffer);
  }
}

std::vector<Extremes> Envelope::pixels(const Signal& signal, double start_s, double end_s, int width,
                                       const std::stop_token& stop, const Progress& progress) {
  std::int64_t block_samples = 2048;
  while (signal.length > block_samples * most_blocks) block_samples *= 2;
  const bool same = signal.same_source(signal_) && block_samples == block_samples_;
  blocks_.resize(same ? std::min(signal.length, signal_.length) / block_samples : 0);
  blocks_.resize(ceil_div(signal.length, block_samples), nothing);
  signal_ = signal;
  block_samples_ = block_samples;

  const double step = (end_s - start_s) * signal.rate_hz() / width;
  const auto sample_at = [&](int x) { return start_s * signal.rate_hz() + x * step; };
  std::vector<Extremes> pixels(width, nothing);
  std::vector<float> buffer;
  const SharedGaps gaps = signal.recording->gaps();
  for (int x = 0; x < width; ++x) {
    throw_if_stopped(stop);
    progress.report(static_cast<double>(x) / width);
    // Each pixel reaches to the next one's first sample, which joins the trace up.
    const Range range =
        Range{std::llround(std::floor(sample_at(x))), std::llround(std::floor(sample_at(x + 1))) + 1}.within(
            {0, signal.length});
    if (gaps->covers(range)) continue;
    if (step < static_cast<double>(block_samples) || range.empty()) {
      pixels[x] = read_extremes(signal, range, buffer);
      continue;
    }
    const Range blocks{range.begin / block_samples, ceil_div(range.end, block_samples)};
    summarise(blocks, stop);
    for (auto block = blocks.begin; block < blocks.end; ++block) pixels[x] = merged(pixels[x], blocks_[block]);
  }
  return pixels;
}

}  // namespace hopscope
