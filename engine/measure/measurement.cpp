#include "engine/measure/measurement.hpp"

#include <algorithm>
#include <numeric>

#include "engine/cpu/vector_ops.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

struct Cell {
  FrameRange frames;
  std::int64_t bin;
};

std::vector<float> in_db(std::vector<float> powers) {
  cpu::to_db(powers.data(), powers.size());
  return powers;
}

std::vector<float> highest_of(const PooledFrames& pooled, int bins) {
  std::vector<float> highest(bins);
  for (std::int64_t column = 0; column < pooled.columns(); ++column) {
    const float* const power = pooled.column(column);
    for (int bin = 0; bin < bins; ++bin) highest[bin] = std::max(highest[bin], power[bin]);
  }
  return highest;
}

/// The first of equals. `highest` is that of highest_of.
Cell strongest(const PooledFrames& pooled, const std::vector<float>& highest, BinRange bins) {
  const std::int64_t bin = std::max_element(highest.begin() + bins.begin, highest.begin() + bins.end) - highest.begin();
  std::int64_t column = 0;
  while (column + 1 < pooled.columns() && pooled.column(column)[bin] < highest[bin]) ++column;
  return {pooled.frames(column), bin};
}

void sum_band(const BoxFrames& frames, const std::vector<float>& mean_power, Measurement& result) {
  double total = 0;
  double moment = 0;
  for (auto bin = frames.bins.begin; bin < frames.bins.end; ++bin) {
    const double energy = mean_power[bin] * frames.energy_factor(bin);
    total += energy;
    moment += energy * static_cast<double>(bin);
  }
  // By Parseval, the bins of a full-scale tone add up to its mean square times the taper's energy.
  const std::vector<float>& weights = frames.job.tapers->weights;
  const double taper_energy = std::transform_reduce(weights.begin(), weights.end(), weights.begin(), 0.0);
  result.band_dbfs =
      power_to_db(static_cast<float>(frames.job.signal.frequencies().crest_power() * total / taper_energy));
  result.centroid_hz = total > 0 ? frames.hz_of(moment / total) : (result.box.low_hz + result.box.high_hz) / 2;
}

}  // namespace

void Measurement::rescale_spectra(const LevelScale& scale) {
  scale.apply(mean_levels, hz_per_bin, first_bin_hz);
  scale.apply(max_levels, hz_per_bin, first_bin_hz);
}

Measurement measure(const FrameReader& reader, const BoxFrames& frames, std::vector<float>& mean_power) {
  const ColumnJob& job = frames.job;
  const PooledFrames& means = frames.means;
  const Range all{0, job.frames.count};
  Measurement result{.box = frames.box, .hz_per_bin = frames.hz_per_bin(), .first_bin_hz = frames.hz_of(0)};

  const auto counted = static_cast<float>(count_frames(job, all));
  mean_power.assign(job.values, 0);
  for (std::int64_t column = 0; column < means.columns(); ++column) {
    const float share = static_cast<float>(count_frames(job, means.frames(column))) / counted;
    const float* const power = means.column(column);
    for (int bin = 0; bin < job.values; ++bin) mean_power[bin] += share * power[bin];
  }
  result.mean_levels = in_db(mean_power);
  sum_band(frames, mean_power, result);

  const PooledFrames maxima = means.keeps_each_frame() ? means : PooledFrames(reader, job, all, Pool::max);
  const std::vector<float> highest = highest_of(maxima, job.values);
  result.max_levels = in_db(highest);
  Cell cell = strongest(maxima, highest, frames.bins);
  while (cell.frames.size() > 1) {
    const PooledFrames closer(reader.quiet(), job, cell.frames, Pool::max);
    cell = strongest(closer, highest_of(closer, job.values), frames.bins);
  }
  result.peak_s = job.frames.position(cell.frames.begin) / job.signal.rate_hz();
  result.peak = Probe(job.signal, frames.analysis, job.frames.start(cell.frames.begin))
                    .fit(frames.hz_of(static_cast<double>(cell.bin)), result.box.low_hz, result.box.high_hz);
  return result;
}

Measurement measure(const Backends& backends, const Signal& signal, const Analysis& analysis, const Box& box,
                    const std::stop_token& stop, const Progress& progress) {
  const auto measure_box = [&](const FrameReader& reader) {
    std::vector<float> mean_power;
    return measure(reader.step(1, 2), BoxFrames::of(reader.step(0, 2), signal, analysis, box), mean_power);
  };
  return scan_whole(backends, signal, measure_box, stop, progress);
}

}  // namespace hopscope
