#include "engine/measure/sound_figures.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/levels/band_levels.hpp"
#include "engine/measure/box_energy.hpp"
#include "engine/measure/figure_fields.hpp"
#include "engine/measure/sound_ends.hpp"
#include "engine/scan/level_scale.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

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
  if (frames.job.signal.is_complex()) return NAN;
  const Analysis& analysis = frames.analysis;
  const std::vector<float>& weights = frames.job.tapers->weights;
  const double sum = cpu::sum_of(weights);
  const double line_bins = analysis.fft_size() * cpu::dot(weights.data(), weights.data(), weights.size()) / sum / sum;
  const double spacing_bins = fundamental_hz / frames.hz_per_bin();
  const double reach_bins = 2 * line_bins;
  const int harmonics = static_cast<int>(std::min(10.0, (frames.job.all_bins() - 1) / spacing_bins));
  if (spacing_bins < 2 * reach_bins || harmonics < 2) return NAN;

  const auto power_of = [&](int number) {
    const BinRange bins =
        Range{std::llround(number * spacing_bins - reach_bins), std::llround(number * spacing_bins + reach_bins) + 1}
            .within({0, frames.job.all_bins()});
    return std::reduce(mean_power.begin() + bins.begin, mean_power.begin() + bins.end, 0.0);
  };
  double overtones = 0;
  for (int number = 2; number <= harmonics; ++number) overtones += power_of(number);
  return 100 * std::sqrt(overtones / power_of(1));
}

/// One channel of another recording, less a constant.
class OffsetRemoved final : public Recording {
 public:
  OffsetRemoved(Signal signal, float offset)
      : Recording(signal.rate_hz(), 1), signal_(std::move(signal)), offset_(offset) {
    add_gaps(signal_.recording->gaps()->all());
  }
  std::int64_t length() const override { return signal_.length; }
  bool is_read_once() const override { return true; }

  void read(Range range, float* out) const override {
    signal_.read(range, out);
    std::for_each(out, out + range.size(), [this](float& sample) { sample -= offset_; });
    const SharedGaps own_gaps = gaps();
    for (const Range gap : own_gaps->within(range))
      std::fill_n(out + gap.within(range).begin - range.begin, gap.within(range).size(), 0.0F);
  }

 private:
  Signal signal_;
  float offset_;
};

/// 0 where it is too small to matter, or the box too short to tell it from a low tone. In IQ it is a carrier.
double offset_in(const BoxFrames& frames, const SampleFigures& samples) {
  if (frames.job.signal.is_complex()) return 0;
  constexpr double least_share = 1e-3;
  const auto count = static_cast<double>(frames.job.gaps->recorded_in(frames.samples));
  const double mean = samples.sum / count;
  const double mean_square = std::reduce(samples.block_energy.begin(), samples.block_energy.end(), 0.0) / count;
  return count >= frames.analysis.size && mean * mean > least_share * mean_square ? mean : 0;
}

/// As `hopscope levels` gives it. A point has the level of the frame around it, and a single frequency that of its bin.
std::optional<IntervalLevels> level_of(const FrameReader& reader, const BoxFrames& frames,
                                       const CalibrationMap& calibrations) {
  LevelsRequest request{
      .signal = frames.job.signal, .box = frames.box, .calibrations = calibrations, .wants_overall = true};
  request.use_usual_frames();
  Box& box = request.box;
  if (frames.samples.size() < limits::min_size) {
    const Range frame = frames.job.frames.samples({0, 1});
    box.start_s = static_cast<double>(frame.begin) / request.signal.rate_hz();
    box.end_s = static_cast<double>(frame.end) / request.signal.rate_hz();
  }
  if (box.high_hz <= box.low_hz) {
    box.low_hz = request.signal.frequencies().clamp(box.low_hz - frames.hz_per_bin() / 2);
    box.high_hz += frames.hz_per_bin() / 2;
  }
  const auto ignore_interval = [](const IntervalLevels&) {};
  return scan_levels(reader.backend(), request, ignore_interval, reader.stop(), reader.progress());
}

SampleFigures figures_of_samples(const BoxFrames& frames, const std::stop_token& stop) {
  constexpr int blocks_per_window = 128;
  return SampleFigures::of(frames.job.signal, BoxEnergy::span_of(frames),
                           std::max(1, frames.analysis.size / blocks_per_window), stop);
}

/// All that comes from the frames.
SoundFigures measure_frames(const FrameReader& reader, const BoxFrames& frames, const SampleFigures& samples) {
  std::vector<float> mean_power;
  SoundFigures result{measure(reader, frames, mean_power)};
  for (const FigureField& field : figure_fields()) {
    if (field.measure != nullptr)
      result.further.emplace_back(&field, field.measure(reader.quiet(), frames.job, frames.bins));
  }
  const Box& box = result.box;
  const double rate_hz = frames.job.signal.rate_hz();

  const BoxEnergy energy(reader, frames);
  const std::vector<float> spectrum = energy.spectrum();
  const double mean_square = std::reduce(spectrum.begin(), spectrum.end(), 0.0);
  if (!std::isnormal(mean_square) || mean_square < floor_power) return result;

  const auto hz_at = [&](double bin) { return std::clamp(frames.hz_of(bin), box.low_hz, box.high_hz); };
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
  const SoundEnds ends = find_ends(reader, frames, energy, background);
  result.start_hz = std::clamp(ends.start_hz, box.low_hz, box.high_hz);
  result.end_hz = std::clamp(ends.end_hz, box.low_hz, box.high_hz);
  result.start_hz_s = std::clamp(ends.start_s, box.start_s, box.end_s);
  result.end_hz_s = std::clamp(ends.end_s, box.start_s, box.end_s);

  // The sound's own mean square, which a looser box does not dilute.
  const auto sample_at = [&](double seconds) { return std::llround(seconds * rate_hz); };
  const Range middle{sample_at(result.energy_s.front()), sample_at(result.energy_s.back())};
  const double dilution = 0.9 * static_cast<double>(frames.job.gaps->recorded_in(energy.span())) /
                          std::max(0.9, static_cast<double>(frames.job.gaps->recorded_in(middle)));
  if (background > floor_power) result.snr_db = 10 * std::log10(mean_square * dilution / background);
  return result;
}

}  // namespace

SpectrumTop strongest_top(std::span<const float> power, BinRange bins) {
  const std::int64_t bin = std::max_element(power.begin() + bins.begin, power.begin() + bins.end) - power.begin();
  const double own = power_to_db(power[bin]);
  if (bin == 0 || bin + 1 == std::ssize(power)) return {static_cast<double>(bin), own};
  const double below = power_to_db(power[bin - 1]);
  const double above = power_to_db(power[bin + 1]);
  const double curvature = below - 2 * own + above;
  const double offset = curvature < 0 ? std::clamp((below - above) / (2 * curvature), -0.5, 0.5) : 0;
  return {static_cast<double>(bin) + offset, own + (above - below) * offset / 4};
}

double SoundFigures::peak_level_db() const {
  if (!(peak.dbfs > floor_db)) return floor_db;
  if (is_complex) return peak.dbfs;
  return peak.dbfs + (calibration ? LevelScale{Unit::dbfs, calibration}.offset_db(peak.hz) : -sine_crest_db);
}

double SoundFigures::amplitude_of(double level_db) const {
  if (level_db <= floor_db) return 0;
  const double reference = !calibration ? 1 : (calibration->reference == Reference::air ? 20e-6 : 1e-6);
  return reference * std::pow(10, level_db / 20);
}

SoundFigures measure_sound(const Backends& backends, const Signal& signal, const Analysis& analysis, const Box& box,
                           const CalibrationMap& calibrations, const std::stop_token& stop, const Progress& progress) {
  const Signal unscaled = signal.unscaled();
  const auto measure_box = [&](const FrameReader& reader) {
    return measure_sound(reader, unscaled, analysis, box, calibrations);
  };
  return scan_whole(backends, unscaled, measure_box, stop, progress);
}

SoundFigures measure_sound(const FrameReader& reader, const Signal& unscaled, const Analysis& analysis, const Box& box,
                           const CalibrationMap& calibrations) {
  const BoxFrames frames = BoxFrames::of(reader.step(0, 3), unscaled, analysis, box);
  const SampleFigures samples = figures_of_samples(frames, reader.stop());

  SoundFigures result;
  if (const double offset = offset_in(frames, samples); offset != 0) {
    const Signal centred = Signal::of(std::make_shared<OffsetRemoved>(unscaled, static_cast<float>(offset)));
    const BoxFrames of_sound = BoxFrames::of(reader.quiet(), centred, analysis, box);
    result = measure_frames(reader.step(1, 3), of_sound, figures_of_samples(of_sound, reader.stop()));
    result.removed_offset = offset;
  } else {
    result = measure_frames(reader.step(1, 3), frames, samples);
  }

  result.clipped_samples = samples.clipped;
  result.calibration = calibrations.at(BoxEnergy::span_of(frames).begin);
  result.sample_unit = unscaled.unit();
  result.is_complex = unscaled.is_complex();
  result.sample_peak_db = power_to_db(samples.largest * samples.largest);
  if (const auto level = level_of(reader.step(2, 3), frames, calibrations)) result.rms_db = level->mean_db.front();
  return result;
}

}  // namespace hopscope
