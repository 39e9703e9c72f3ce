#include "engine/measure/sound_figures.hpp"

#include <algorithm>
#include <numeric>

#include "engine/cpu/vector_ops.hpp"
#include "engine/measure/sample_figures.hpp"
#include "engine/render/frame_runs.hpp"
#include "engine/render/stretches.hpp"

namespace hopscope {
namespace {

/// A frame, or in a long box the mean of several.
struct Slice {
  Range samples;
  double frames = 0;  ///< That it stands for.
  std::span<const float> power;
  double band_energy = 0;  ///< Of one frame.
};

/// Where each share of the total lies, counted in cells that are evenly filled.
template <class Cells>
SoundFigures::Percentiles percentiles_of(const Cells& cells) {
  const double total = std::reduce(cells.begin(), cells.end(), 0.0);
  SoundFigures::Percentiles places{};
  std::size_t cell = 0;
  double before = 0;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const double wanted = total * SoundFigures::percents.at(index) / 100;
    while (cell + 1 < cells.size() && before + cells[cell] < wanted) before += cells[cell++];
    places.at(index) = static_cast<double>(cell) + (wanted - before) / cells[cell];
  }
  return places;
}

/// All of a box's energy, in slices. The frames that reach over its ends count too, with silence in place of what lies
/// outside. So nothing of a call is lost in a tight box, and nothing of its neighbour is let in.
class BoxEnergy {
 public:
  BoxEnergy(Backend& backend, const BoxFrames& frames, const std::stop_token& stop)
      : frames_(frames), job_(frames.job), size_(frames.analysis.size) {
    const auto stretches = job_.gaps->stretches(frames.samples, job_.signal.length);
    const Range first = stretches.front().within(frames.samples);
    const Range last = stretches.back().within(frames.samples);
    span_ = {first.begin, last.end};

    std::vector<FrameRun> runs;
    add_edge_runs({span_.begin - size_ + 1, span_.begin}, first, runs);
    const std::size_t head_count = runs.size();
    add_edge_runs({std::max(span_.begin, span_.end - size_ + 1), span_.end}, last, runs);
    const std::size_t edge_count = runs.size();
    add_background_runs(runs);
    spectra_ = pool_runs(backend, job_.signal, frames.analysis, runs, stop);

    const auto slice_of = [&](std::size_t run) {
      const Range samples{runs[run].first_sample, runs[run].first_sample + size_};
      return with_energy(
          {samples, static_cast<double>(edge_stride()), std::span(spectra_).subspan(run * job_.values, job_.values)});
    };
    for (std::size_t run = 0; run < edge_count; ++run) {
      slices_.push_back(slice_of(run));
      const Range heard = slices_.back().samples.within(runs[run].heard);
      coverage_ += slices_.back().frames *
                   taper_energy({heard.begin - runs[run].first_sample, heard.end - runs[run].first_sample});
    }
    if (frames.are_inside || coverage_ == 0) add_inner_slices(head_count);
    for (std::size_t run = edge_count; run < runs.size(); ++run) background_.push_back(slice_of(run).band_energy);
  }

  Range span() const { return span_; }

  /// Each of the band's bins' part in the box's mean square.
  std::vector<float> spectrum() const {
    std::vector<float> sums(frames_.bins.size());
    for (const Slice& slice : slices_) {
      const auto weight = static_cast<float>(slice.frames / coverage_);
      const float* const power = &slice.power[frames_.bins.begin];
      for (std::size_t bin = 0; bin < sums.size(); ++bin) sums[bin] += weight * power[bin];
    }
    for (auto bin = frames_.bins.begin; bin < frames_.bins.end; ++bin)
      sums[bin - frames_.bins.begin] *= static_cast<float>(frames_.energy_factor(bin));
    return sums;
  }

  /// Each slice's energy in the band, dealt out among the blocks by what they gave to that slice. That takes the
  /// window's smear out of the times, as far as the band has the block's sound.
  std::vector<double> over_time(const SampleFigures& samples) const {
    const std::int64_t block = samples.block_samples;
    std::vector<double> energy(samples.block_energy.size());
    std::vector<float> shares;
    for (const Slice& slice : slices_) {
      const Range own = slice.samples.within(span_);
      if (own.empty()) continue;
      const Range blocks{(own.begin - span_.begin) / block, ceil_div(own.end - span_.begin, block)};
      shares.assign(&samples.block_energy[blocks.begin], samples.block_energy.data() + blocks.end);
      for (std::int64_t index = 0; index < blocks.size() && slice.samples.size() == size_ && block < size_; ++index) {
        const std::int64_t middle = span_.begin + (blocks.begin + index) * block + block / 2 - slice.samples.begin;
        const float weight = job_.tapers->weights[std::clamp<std::int64_t>(middle, 1, size_ - 2)];
        shares[index] *= weight * weight;
      }
      const double total = cpu::sum_of(shares);
      const double factor = total > 0 ? slice.frames * slice.band_energy / total : 0;
      for (std::int64_t index = 0; index < blocks.size(); ++index)
        energy[blocks.begin + index] += factor * shares[index];
    }
    return energy;
  }

  /// The mean square in the band, of the frames nearby that hold no other event. 0 where there are none.
  double background() const {
    if (background_.empty()) return 0;
    std::vector<double> quiet = background_;
    std::ranges::sort(quiet);
    constexpr double event_ratio = 4;
    quiet.erase(std::ranges::upper_bound(quiet, event_ratio * quiet[(quiet.size() - 1) / 2]), quiet.end());
    return std::reduce(quiet.begin(), quiet.end()) / static_cast<double>(quiet.size()) / taper_energy({0, size_});
  }

  /// The first and the last slice that belong to the sound, and not to its echo or the background.
  std::pair<const Slice*, const Slice*> ends(double background) const {
    constexpr double faintest_share = 0.03;
    const double strongest = std::ranges::max(slices_, {}, &Slice::band_energy).band_energy;
    const double least =
        std::clamp(3 * background * taper_energy({0, size_}), faintest_share * strongest, strongest / 2);
    const auto belongs = [&](const Slice& slice) { return slice.band_energy >= least; };
    return {&*std::ranges::find_if(slices_, belongs), &*std::find_if(slices_.rbegin(), slices_.rend(), belongs)};
  }

 private:
  /// With a very short hop, not every frame at the edges is needed.
  std::int64_t edge_stride() const { return std::max<std::int64_t>(1, size_ / 8 / job_.frames.hop); }

  void add_edge_runs(Range starts, Range heard, std::vector<FrameRun>& runs) const {
    const FrameGrid grid = FrameGrid::of(job_.signal.length, size_, job_.frames.hop, frames_.analysis.centered);
    const Range frames = whole_frames(grid, {starts.begin, starts.end - 1 + size_});
    for (auto frame = frames.begin + edge_stride() / 2; frame < frames.end; frame += edge_stride())
      runs.push_back({grid.start(frame), 1, heard});
  }

  /// On both sides, as far as the box is long. A narrow band needs more frames for a steady estimate.
  void add_background_runs(std::vector<FrameRun>& runs) const {
    constexpr double least_reach_s = 0.5;
    constexpr std::int64_t wanted_cells = 1000;
    const std::int64_t cells_per_frame = ceil_div(frames_.bins.size() * size_, frames_.analysis.fft_size());
    const std::int64_t per_side =
        std::clamp<std::int64_t>(wanted_cells / cells_per_frame, 4, job_.values < (1 << 16) ? 20 : 4);
    const std::int64_t reach =
        std::max<std::int64_t>(span_.size(), std::llround(least_reach_s * job_.signal.rate_hz()));
    const std::int64_t step = std::max<std::int64_t>(size_ / 2, (reach - size_) / per_side);
    for (std::int64_t index = 0; index < per_side; ++index) {
      for (const std::int64_t start : {span_.begin - size_ - index * step, span_.end + index * step}) {
        const Range samples{start, start + size_};
        if (samples.within({0, job_.signal.length}) == samples && job_.gaps->within(samples).empty())
          runs.push_back({start, 1});
      }
    }
  }

  void add_inner_slices(std::size_t position) {
    std::vector<Slice> inner;
    double total = 0;
    for (std::int64_t column = 0; column < frames_.means.columns(); ++column) {
      const Range own = frames_.means.frames(column);
      const auto counted = static_cast<double>(count_frames(job_, own));
      inner.push_back(
          with_energy({job_.frames.samples(own), counted, std::span(frames_.means.column(column), job_.values)}));
      total += counted;
    }
    coverage_ += total * taper_energy({0, size_});
    slices_.insert(slices_.begin() + static_cast<std::ptrdiff_t>(position), inner.begin(), inner.end());
  }

  Slice with_energy(Slice slice) const {
    const auto band = slice.power.subspan(frames_.bins.begin, frames_.bins.size());
    const double usual = frames_.energy_factor(1);
    slice.band_energy = usual * cpu::sum_of(band) + (frames_.energy_factor(frames_.bins.begin) - usual) * band.front();
    if (band.size() > 1) slice.band_energy += (frames_.energy_factor(frames_.bins.end - 1) - usual) * band.back();
    return slice;
  }

  double taper_energy(Range places) const {
    const float* const first = job_.tapers->weights.data() + std::min<std::int64_t>(places.begin, size_);
    return cpu::dot(first, first, places.size());
  }

  const BoxFrames& frames_;
  const ColumnJob& job_;
  int size_;
  Range span_;  ///< From the first recorded sample of the box to its last.
  std::vector<float> spectra_;
  std::vector<Slice> slices_;  ///< In order of time.
  double coverage_ = 0;        ///< The squared weights of all frames, summed over the box's samples.
  std::vector<double> background_;
};

double entropy_of(const std::vector<float>& spectrum, double total) {
  double bits = 0;
  for (const float power : spectrum) {
    const auto share = static_cast<float>(power / total);
    if (share > 0) bits -= share * std::log2(share);
  }
  return bits;
}

/// Of the harmonics up to the tenth, whether they are in the box's band or not.
double thd_percent_of(const BoxFrames& frames, const std::vector<float>& mean_power, double fundamental_hz) {
  const Analysis& analysis = frames.analysis;
  const std::vector<float>& weights = frames.job.tapers->weights;
  const double sum = cpu::sum_of(weights);
  const double line_bins = analysis.fft_size() * cpu::dot(weights.data(), weights.data(), weights.size()) / sum / sum;
  const double spacing_bins = fundamental_hz / frames.hz_per_bin();
  const double reach_bins = 2 * line_bins;
  const int harmonics = static_cast<int>(std::min(10.0, (analysis.bins() - 1) / spacing_bins));
  if (spacing_bins < 2 * reach_bins || harmonics < 2) return NAN;

  const auto power_of = [&](int number) {
    const Range bins =
        Range{std::llround(number * spacing_bins - reach_bins), std::llround(number * spacing_bins + reach_bins) + 1}
            .within({0, analysis.bins()});
    return std::reduce(mean_power.begin() + bins.begin, mean_power.begin() + bins.end, 0.0);
  };
  double overtones = 0;
  for (int number = 2; number <= harmonics; ++number) overtones += power_of(number);
  return 100 * std::sqrt(overtones / power_of(1));
}

}  // namespace

SpectrumTop strongest_top(std::span<const float> power, Range bins) {
  const std::int64_t bin = std::max_element(power.begin() + bins.begin, power.begin() + bins.end) - power.begin();
  const double own = power_to_db(power[bin]);
  if (bin == 0 || bin + 1 == std::ssize(power)) return {static_cast<double>(bin), own};
  const double below = power_to_db(power[bin - 1]);
  const double above = power_to_db(power[bin + 1]);
  const double curvature = below - 2 * own + above;
  const double offset = curvature < 0 ? std::clamp((below - above) / (2 * curvature), -0.5, 0.5) : 0;
  return {static_cast<double>(bin) + offset, own + (above - below) * offset / 4};
}

SoundFigures measure_sound(Backend& backend, const Signal& signal, const Analysis& analysis, const Box& whole_box,
                           const Response& response, const std::stop_token& stop, const Progress& progress) {
  const BoxFrames frames = BoxFrames::of(backend, signal, analysis, whole_box, stop, progress.step(0, 2));
  std::vector<float> mean_power;
  SoundFigures result{measure(backend, frames, mean_power, stop, progress.step(1, 2))};
  const Box& box = result.box;
  const double rate_hz = signal.rate_hz();

  constexpr int blocks_per_window = 128;
  const BoxEnergy energy(backend, frames, stop);
  const SampleFigures samples =
      SampleFigures::of(signal, energy.span(), std::max(1, analysis.size / blocks_per_window), stop);
  result.clipped_samples = samples.clipped;
  result.sample_peak_db = power_to_db(samples.largest * samples.largest);

  const std::vector<float> spectrum = energy.spectrum();
  const double mean_square = std::reduce(spectrum.begin(), spectrum.end(), 0.0);
  const auto hz_at = [&](double bin) { return std::clamp(bin * result.hz_per_bin, box.low_hz, box.high_hz); };
  double corrected = response.points.empty() ? mean_square : 0;
  for (auto bin = frames.bins.begin; bin < frames.bins.end && !response.points.empty(); ++bin)
    corrected += spectrum[bin - frames.bins.begin] * response.correction_at(hz_at(static_cast<double>(bin)));
  result.rms_db = power_to_db(static_cast<float>(corrected));
  if (!std::isnormal(mean_square) || mean_square < floor_power) return result;

  const auto time_at = [&](double block) {
    const double sample = static_cast<double>(energy.span().begin) + block * static_cast<double>(samples.block_samples);
    return std::clamp(sample / rate_hz, box.start_s, box.end_s);
  };
  std::ranges::transform(percentiles_of(spectrum), result.energy_hz.begin(),
                         [&](double place) { return hz_at(static_cast<double>(frames.bins.begin) - 0.5 + place); });
  std::ranges::transform(percentiles_of(energy.over_time(samples)), result.energy_s.begin(), time_at);
  result.entropy_bits = entropy_of(spectrum, mean_square);
  result.thd_percent = thd_percent_of(frames, mean_power, result.peak.hz);

  const double background = energy.background();
  const auto [first, last] = energy.ends(background);
  result.start_hz = hz_at(strongest_top(first->power, frames.bins).bin);
  result.end_hz = hz_at(strongest_top(last->power, frames.bins).bin);

  // The sound's own mean square, which a looser box does not dilute.
  const auto sample_at = [&](double seconds) { return std::llround(seconds * rate_hz); };
  const Range middle{sample_at(result.energy_s.front()), sample_at(result.energy_s.back())};
  const double dilution = 0.9 * static_cast<double>(frames.job.gaps->recorded_in(energy.span())) /
                          std::max(0.9, static_cast<double>(frames.job.gaps->recorded_in(middle)));
  if (background > floor_power) result.snr_db = 10 * std::log10(mean_square * dilution / background);
  return result;
}

}  // namespace hopscope
