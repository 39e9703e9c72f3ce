#include "engine/measure/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/stretches.hpp"

namespace hopscope {
namespace {

/// Frames pooled into a few columns, which keeps a back end busy whatever their number.
class Pooled {
 public:
  Pooled(Backend& backend, ColumnJob job, Range frames, Pool pool, const std::stop_token& stop,
         const Progress& progress = {})
      : frames_(frames),
        values_(job.values),
        per_column_(ceil_div(frames.size(), std::clamp((1 << 22) / job.values, 2, 256))) {
    job.pool = pool;
    job.grid = {static_cast<double>(frames.begin), static_cast<double>(per_column_), per_column_, frames.end, false};
    power_.resize(columns() * values_);
    const auto buffer = backend.allocate(power_.size(), Backend::Contents::zeros);
    analyse_recorded(backend, job, {0, columns()}, *buffer, 0, stop, progress);
    buffer->read(0, power_);
  }

  std::int64_t columns() const { return ceil_div(frames_.size(), per_column_); }
  Range frames(std::int64_t column) const {
    return frames_.within({frames_.begin + column * per_column_, frames_.begin + (column + 1) * per_column_});
  }
  const float* column(std::int64_t index) const { return &power_[index * values_]; }

  struct Cell {
    Range frames;
    std::int64_t bin;
  };
  Cell strongest(Range bins) const {
    const float* best = column(0) + bins.begin;
    for (std::int64_t index = 0; index < columns(); ++index) {
      const float* candidate = std::max_element(column(index) + bins.begin, column(index) + bins.end);
      if (*candidate > *best) best = candidate;
    }
    return {frames((best - column(0)) / values_), (best - column(0)) % values_};
  }

 private:
  Range frames_;
  std::int64_t values_;
  std::int64_t per_column_;
  std::vector<float> power_;
};

/// The signal's own frames that lie wholly inside the box, so that nothing before or after it counts, and none moves
/// with its edges. Where there are none, one frame on the box's middle.
void place_frames(FrameGrid& frames, const Box& box, double rate_hz) {
  const Range samples{std::llround(box.start_s * rate_hz), std::llround(box.end_s * rate_hz)};
  const std::int64_t first = frames.start(ceil_div(samples.begin - frames.first_sample, frames.hop));
  const std::int64_t spare = samples.end - first - frames.size;
  frames.count = spare >= 0 ? 1 + spare / frames.hop : 1;
  frames.first_sample = spare >= 0 ? first : samples.begin + (samples.size() - frames.size) / 2;
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

/// Where a gap leaves the box no frame, one beside that gap. Throws UsageError where nothing in the box was recorded.
void keep_out_of_gaps(ColumnJob& job, const Box& box) {
  const double rate_hz = job.signal.rate_hz();
  const std::int64_t first = std::min<std::int64_t>(std::llround(box.start_s * rate_hz), job.signal.length - 1);
  const Range samples{first, std::max<std::int64_t>(first + 1, std::llround(box.end_s * rate_hz))};
  if (job.gaps->covers(samples))
    throw UsageError(fmt::format("Nothing was recorded from {:g} to {:g} s.", box.start_s, box.end_s));
  if (count_frames(job, {0, job.frames.count}) > 0) return;

  const auto overlap = [&](Range stretch) { return stretch.within(samples).size(); };
  const Range stretch = std::ranges::max(job.gaps->stretches(samples, job.signal.length), {}, overlap);
  FrameGrid& frames = job.frames;
  const std::int64_t spare = stretch.size() - frames.size;
  frames.count = 1;
  frames.first_sample =
      stretch.begin + (spare < 0 ? spare / 2 : std::clamp<std::int64_t>(first - stretch.begin, 0, spare));
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

void sum_band(const std::vector<double>& mean, Range bins, const Tapers& tapers, Measurement& result) {
  double total = 0;
  double moment = 0;
  for (auto bin = bins.begin; bin < bins.end; ++bin) {
    const bool at_edge = bin == 0 || 2 * bin == tapers.fft_size;
    const double power = at_edge ? mean[bin] / tapers.edge_gain / 2 : mean[bin];
    total += power;
    moment += power * static_cast<double>(bin);
  }
  // By Parseval, the bins of a full-scale sine add up to a quarter of fft_size times the taper's energy.
  const double energy = std::inner_product(tapers.weights.begin(), tapers.weights.end(), tapers.weights.begin(), 0.0);
  result.band_dbfs = power_to_db(static_cast<float>(4 * total / (tapers.fft_size * energy)));
  result.centroid_hz = total > 0 ? moment / total * result.hz_per_bin : (result.box.low_hz + result.box.high_hz) / 2;
}

}  // namespace

Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what) {
  const double duration_s = signal.duration_s();
  const double nyquist_hz = signal.rate_hz() / 2;
  if (box.start_s > duration_s || box.end_s < 0 || (box.start_s == duration_s && box.end_s > duration_s)) {
    throw UsageError(
        fmt::format("{} starts at {:g} s, outside the signal, which lasts {:g} s.", what, box.start_s, duration_s));
  }
  if (box.low_hz > nyquist_hz || (box.low_hz == nyquist_hz && box.high_hz > nyquist_hz)) {
    throw UsageError(
        fmt::format("{} starts at {:g} Hz, outside the signal, which ends at {:g} Hz.", what, box.low_hz, nyquist_hz));
  }
  return {std::max(0.0, box.start_s), std::min(duration_s, box.end_s), std::max(0.0, box.low_hz),
          std::min(nyquist_hz, box.high_hz)};
}

Measurement measure(Backend& backend, const Signal& signal, const Analysis& analysis, const Box& box,
                    const std::stop_token& stop, const Progress& progress) {
  const Analysis plain = analysis.plain();
  validate(plain);
  Measurement result{cut_to_signal(box, signal, "The selection")};
  const double rate_hz = signal.rate_hz();
  result.hz_per_bin = rate_hz / plain.fft_size();
  ColumnJob job = frame_job(signal, plain, plain.nominal_hop());
  place_frames(job.frames, result.box, rate_hz);
  keep_out_of_gaps(job, result.box);
  const Range frames{0, job.frames.count};
  const auto counted = static_cast<double>(count_frames(job, frames));
  check_work(2 * counted * plain.fft_size());
  Range bins = bins_between(result.box.low_hz, result.box.high_hz, plain.fft_size(), rate_hz);
  if (bins.empty()) {
    bins.begin = std::min<std::int64_t>(std::llround(result.box.low_hz / result.hz_per_bin), job.values - 1);
    bins.end = bins.begin + 1;
  }

  const Pooled means(backend, job, frames, Pool::mean, stop, progress.step(0, 2));
  if (signal.recording->gaps() != job.gaps) return measure(backend, signal, analysis, box, stop, progress);  // Damage.
  const Pooled maxima(backend, job, frames, Pool::max, stop, progress.step(1, 2));
  std::vector<double> mean(job.values);
  result.max_levels.resize(job.values);
  for (std::int64_t column = 0; column < means.columns(); ++column) {
    const double share = static_cast<double>(count_frames(job, means.frames(column))) / counted;
    for (int bin = 0; bin < job.values; ++bin) {
      mean[bin] += share * means.column(column)[bin];
      result.max_levels[bin] = std::max(result.max_levels[bin], maxima.column(column)[bin]);
    }
  }
  for (float& level : result.max_levels) level = power_to_db(level);
  for (const double power : mean) result.mean_levels.push_back(power_to_db(static_cast<float>(power)));
  sum_band(mean, bins, *job.tapers, result);

  auto cell = maxima.strongest(bins);
  while (cell.frames.size() > 1) cell = Pooled(backend, job, cell.frames, Pool::max, stop).strongest(bins);
  result.peak_s = job.frames.position(cell.frames.begin) / rate_hz;
  result.peak = Probe(signal, plain, job.frames.start(cell.frames.begin))
                    .fit(static_cast<double>(cell.bin) * result.hz_per_bin, result.box.low_hz, result.box.high_hz);
  return result;
}

}  // namespace hopscope
