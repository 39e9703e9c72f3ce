#include "engine/sharpness/sharpness.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/picture/picture_kernels.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/scan.hpp"
#include "engine/source/placed_recording.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t stretch_samples = 1 << 16;
constexpr std::int64_t most_scanned_stretches = 160;
constexpr std::int64_t most_judged_stretches = 12;
/// DC and Nyquist, with the bins that they leak into, do not behave like the others.
constexpr int edge_bins = 2;
/// A background counts as at least this share of the loudest band, so that rounding noise is not taken for one.
constexpr double least_background_share = 1e-5;
/// Noise alone gives about 0.6 bits at any size.
constexpr double noise_bits = 0.88;

/// What one size shows of one bin, over all the frames that are judged.
struct BinSummary {
  double plain = 0;  ///< Mean amplitude, mean power and mean squared power.
  double squared = 0;
  double fourth = 0;
  float background = 0;  ///< Powers.
  float median = 0;
};

struct SizeSummary {
  int size = 0;
  std::vector<BinSummary> bins;
};

/// Empty where the band is narrower than a bin.
BinRange bins_of(const Box& box, int size, const FrequencyAxis& axis) {
  if ((box.high_hz - box.low_hz) * size < axis.rate_hz) return {};
  return axis.bins_between(box.low_hz, box.high_hz, size).within({edge_bins, axis.all_bins(size).end - edge_bins});
}

/// Some of a buffer's columns on the host, laid out [bin][slot].
std::vector<float> gathered(Backend& backend, const Buffer& columns, int values, std::span<const std::int32_t> slots,
                            BinRange bins) {
  std::vector<RowBins> rows;
  for (auto bin = static_cast<int>(bins.begin); bin < bins.end; ++bin) rows.push_back({.first = bin, .end = bin + 1});
  std::vector<float> powers(rows.size() * slots.size());
  const auto picture = backend.allocate(powers.size(), Buffer::Contents::zeros);
  backend.kernels<PictureKernels>().compose(
      {.values = values, .slots = slots, .rows = rows, .width = static_cast<int>(slots.size())}, columns, *picture);
  picture->read(0, powers);
  return powers;
}

/// All the samples if they are few, or else the stretches whose peaks rise furthest above the others'.
std::vector<Range> eventful_stretches(const FrameReader& reader, const Signal& signal, const Box& box,
                                      SampleRange samples) {
  if (samples.size() <= most_judged_stretches * stretch_samples) return {samples};
  int size = 512;
  while (size < stretch_samples && bins_of(box, size, signal.frequencies()).empty()) size *= 2;
  const BinRange bins = bins_of(box, size, signal.frequencies());

  const std::int64_t count = std::min(most_scanned_stretches, samples.size() / stretch_samples);
  ColumnJob job = frame_job(signal, {.size = size}, size / 2, reader.stop());
  job.frames = FrameGrid::of(samples.size(), size, size / 2, false);
  job.frames.first_sample = samples.begin;
  const std::int64_t frames = stretch_samples / job.frames.hop - 1;
  job.grid = {.step = static_cast<double>(job.frames.count - frames) / static_cast<double>(count - 1),
              .frames_per_column = frames,
              .frame_count = job.frames.count};
  const auto columns = reader.columns(job, {0, count});

  std::vector<std::int32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> scores(count);
  if (!bins.empty()) {
    const std::vector<float> peaks = gathered(reader.backend(), *columns, job.values, order, bins);
    for (auto bin = peaks.begin(); bin != peaks.end(); bin += count) {
      std::vector<float> sorted(bin, bin + count);
      std::ranges::sort(sorted);
      for (int index = 0; index < count; ++index)
        scores[index] += std::sqrt(bin[index] / (sorted[count / 4] + floor_power));
    }
  }
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return std::fmin(scores[index], highest_power); });

  std::vector<Range> stretches;
  for (const int index : std::span(order).first(most_judged_stretches)) {
    const std::int64_t first = job.frames.start(job.grid.frames(index).begin);
    stretches.push_back({first, first + stretch_samples});
  }
  return stretches;
}

/// The level that a third of the frames stay under, so that a sound may fill most of the box. Its floor keeps beats
/// from passing for events.
void find_backgrounds(Backend& backend, const Buffer& columns, std::int64_t frames, int values, BinRange bins,
                      SizeSummary& summary) {
  const auto count = std::min(frames, std::clamp<std::int64_t>((1 << 19) / values, 31, 255));
  std::vector<std::int32_t> slots;
  for (std::int64_t index = 0; index < count; ++index)
    slots.push_back(static_cast<std::int32_t>((2 * index + 1) * frames / (2 * count)));

  std::vector<float> powers = gathered(backend, columns, values, slots, bins);
  constexpr std::int64_t task_bins = 256;
  parallel_for(ceil_div(bins.size(), task_bins), [&](std::int64_t task, int /*worker*/) {
    for (auto bin = task * task_bins; bin < std::min(bins.size(), (task + 1) * task_bins); ++bin) {
      const auto first = powers.begin() + bin * count;
      std::nth_element(first, first + count / 2, first + count);
      std::nth_element(first, first + count / 3, first + count / 2);
      summary.bins[bin].median = first[count / 2];
      summary.bins[bin].background = std::max(first[count / 3], first[count / 2] / 8);
    }
  });
}

/// From the frames whose middles lie in the stretches, and which lie wholly within `samples`.
SizeSummary summarise(const FrameReader& reader, ColumnJob job, SampleRange samples, std::span<const Range> stretches,
                      BinRange bins) {
  Backend& backend = reader.backend();
  const int size = job.frames.size;
  job.frames = FrameGrid::of(samples.size(), size, job.frames.hop, false);
  job.frames.first_sample = samples.begin;
  job.grid = ColumnGrid::one_per_frame(job.frames.count);
  job.values = static_cast<int>(bins.end);

  std::vector<Range> runs;
  std::int64_t frames = 0;
  for (const SampleRange stretch : stretches) {
    runs.push_back(job.frames.between(static_cast<double>(stretch.begin - samples.begin),
                                      static_cast<double>(stretch.end - samples.begin - 1)));
    frames += runs.back().size();
  }
  const auto columns = backend.allocate(frames * job.values, Buffer::Contents::undefined);
  std::int64_t slot = 0;
  for (const Range run : runs) {
    if (!run.empty()) reader.write_columns(job, run, *columns, slot);
    slot += run.size();
  }

  // Short spans keep a float's sums accurate, and give a GPU enough to do.
  const std::int64_t span_frames = std::clamp<std::int64_t>(bins.size(), 64, 256);
  std::vector<Range> spans;
  for (std::int64_t first = 0; first < frames; first += span_frames)
    spans.push_back({first, std::min(frames, first + span_frames)});
  std::vector<Range> single_bins;
  for (auto bin = bins.begin; bin < bins.end; ++bin) single_bins.push_back({bin, bin + 1});

  SizeSummary summary{.size = size, .bins = std::vector<BinSummary>(bins.size())};
  const std::vector<CellSums> sums =
      backend.kernels<PictureKernels>().sum_cells({job.values, spans, single_bins}, *columns);
  const double share = 1 / static_cast<double>(frames);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    BinSummary& bin = summary.bins[index % summary.bins.size()];
    bin.plain += share * sums[index].plain;
    bin.squared += share * sums[index].squared;
    bin.fourth += share * sums[index].fourth;
  }
  find_backgrounds(backend, *columns, frames, job.values, bins, summary);
  return summary;
}

/// Rényi's entropy of order 4 below that of an even spread, from sums over `count` values and over their fourth powers.
double concentration_bits(double plain, double fourth, std::size_t count) {
  const double bits = std::log2(fourth / std::pow(plain, 4) * std::pow(count, 3)) / 3;
  return std::isfinite(bits) ? std::max(0.0, bits) : 0;
}

/// Of the amplitudes over their bins' backgrounds, in which hum and rumble are even.
double event_bits(const SizeSummary& summary, double least_power) {
  double plain = 0;
  double fourth = 0;
  for (const BinSummary& bin : summary.bins) {
    // As if the least power had been added to every frame, which makes an empty bin as even as any other.
    const double background = bin.background + least_power;
    plain += std::sqrt((bin.plain * bin.plain + least_power) / background);
    fourth += (bin.fourth + (2 * bin.squared + least_power) * least_power) / (background * background);
  }
  return concentration_bits(plain, fourth, summary.bins.size());
}

/// Of the steady spectrum over that of the bins around, in which only lines stand out.
double steady_bits(const SizeSummary& summary, double least_power) {
  constexpr std::size_t block_bins = 32;
  double plain = 0;
  double fourth = 0;
  for (std::size_t first = 0; first < summary.bins.size(); first += block_bins) {
    std::vector<float> powers;
    for (std::size_t bin = first; bin < std::min(summary.bins.size(), first + block_bins); ++bin)
      powers.push_back(summary.bins[bin].median);
    std::ranges::sort(powers);
    for (const float power : powers) {
      const double amplitude = std::sqrt((power + least_power) / (powers[powers.size() / 2] + least_power));
      plain += amplitude;
      fourth += (amplitude * amplitude) * (amplitude * amplitude);
    }
  }
  return concentration_bits(plain, fourth, summary.bins.size());
}

/// Events decide where there are any, and otherwise steady tones.
SharpnessCurve curve_of(const std::vector<SizeSummary>& summaries) {
  // The same for all sizes, and taken from a short one, at which a tone and a sweep read alike.
  constexpr int reference_size = 256;
  double least_power = floor_power;
  for (const SizeSummary& summary : summaries) {
    if (summary.size > std::max(reference_size, summaries.front().size)) break;
    for (const BinSummary& bin : summary.bins)
      least_power = std::fmax(least_power, least_background_share * bin.squared);
  }

  const auto measured_by = [&](auto bits_of) {
    SharpnessCurve curve;
    for (const SizeSummary& summary : summaries) curve.points.push_back({summary.size, bits_of(summary, least_power)});
    const auto best = std::ranges::max(curve.points, {}, &SharpnessCurve::Point::bits);
    curve.best_size = best.size;
    return std::pair{curve, best.bits};
  };
  auto [events, most_event_bits] = measured_by(event_bits);
  if (most_event_bits > noise_bits) return events;
  constexpr double least_steady_bits = 1.3;
  if (auto [steady, most_bits] = measured_by(steady_bits); most_bits > least_steady_bits) return steady;

  events.best_size = std::clamp(Analysis().size, summaries.front().size, summaries.back().size);
  return events;
}

SharpnessCurve judge_sizes(const FrameReader& reader, const Signal& whole, const Window& window, const Box& box) {
  const double rate_hz = whole.rate_hz();
  SampleRange samples = Range{std::llround(box.start_s * rate_hz), std::llround(box.end_s * rate_hz)}.within(
      {whole.recording->oldest(), whole.length});
  const bool has_gaps = !whole.recording->gaps()->within(samples).empty();
  const Signal signal = has_gaps ? without_gaps(whole, samples) : whole;
  if (has_gaps) samples = {0, signal.length};
  const auto stretches = eventful_stretches(reader.step(0, 2), signal, box, samples);

  std::vector<SizeSummary> summaries;
  constexpr int least_windows = 4;  // In the box. With fewer, nothing can be told from its background.
  const auto largest = std::min<std::int64_t>(SharpnessCurve::largest_size, samples.size() / least_windows);
  // Measured data has a bias as a rule, and under a shorter window that would cover much of the picture. A radio's
  // channels would run together.
  constexpr std::int64_t smallest_unless_sound = 256;
  const bool is_sound = !whole.recording->is_measured() && !whole.is_complex();
  const std::int64_t smallest = is_sound ? 0 : std::min(smallest_unless_sound, largest / 2);
  for (int size = SharpnessCurve::smallest_size; size <= largest; size *= 2) {
    const BinRange bins = bins_of(box, size, whole.frequencies());
    if (bins.empty() || size < smallest) continue;
    const ColumnJob job =
        frame_job(signal, {.window = window, .size = size, .unit = Unit::psd}, size / 4, reader.stop());
    summaries.push_back(summarise(reader.quiet(), job, samples, stretches, bins));
    reader.progress().step(1, 2).report(std::log2(size) / std::log2(largest));
  }
  if (!summaries.empty()) return curve_of(summaries);

  const auto fitting = std::clamp<std::int64_t>(samples.size(), SharpnessCurve::smallest_size, Analysis().size);
  return {.best_size = static_cast<int>(std::bit_floor(static_cast<unsigned>(fitting)))};
}

}  // namespace

SharpnessCurve measure_sharpness(const Backends& backends, const Signal& whole, const Window& window, const Box& box,
                                 const std::stop_token& stop, const Progress& progress) {
  // Of several tunings, the one that lasts longest speaks for all.
  const std::vector<Signal> tunings = tunings_in(whole, box);
  const auto missing = [](const Signal& one) { return one.recording->gaps()->samples(); };
  const Signal signal = tunings.empty() ? tuned_at(whole, box.start_s) : std::ranges::min(tunings, {}, missing);
  const auto judge = [&](const FrameReader& reader) { return judge_sizes(reader, signal, window, box); };
  return scan_whole(backends, signal, judge, stop, progress);
}

}  // namespace hopscope
