#include "engine/measure/band_levels.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/base/limits.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/measure/band_sums.hpp"
#include "engine/measure/box_frames.hpp"
#include "engine/measure/level_spread.hpp"
#include "engine/render/layers.hpp"

namespace hopscope {
namespace {

/// The upper edge of the bins that a steady offset reaches.
double dc_reach_hz(const Analysis& analysis, double rate_hz) {
  const double lobe_bins = std::ceil(2 * MethodInfo::window_line_width_bins(analysis) - 1.001);
  return (lobe_bins - 0.5) * rate_hz / analysis.size;
}

/// The frames of one interval, or of all.
class Tally {
 public:
  Tally(std::size_t bands, const std::vector<double>& percents) : percents_(percents), sums_(bands), spread_(bands) {}

  bool empty() const { return frames_ == 0; }

  void add(const float* powers, double frames) {
    frames_ += frames;
    for (std::size_t band = 0; band < sums_.size(); ++band) sums_[band] += frames * powers[band];
    if (percents_.empty()) return;
    levels_db_.assign(powers, powers + sums_.size());
    cpu::to_db(levels_db_.data(), levels_db_.size());
    spread_.add(levels_db_);
  }

  /// Leaves it empty.
  IntervalLevels take(IntervalLevels levels) {
    for (double& sum : sums_)
      levels.mean_db.push_back(power_to_db(static_cast<float>(std::exchange(sum, 0) / frames_)));
    if (!percents_.empty()) levels.percentile_db = spread_.take_percentiles(percents_);
    frames_ = 0;
    return levels;
  }

 private:
  std::vector<double> percents_;
  std::vector<double> sums_;
  LevelSpread spread_;
  std::vector<float> levels_db_;
  double frames_ = 0;
};

/// Gathers runs of frames from many intervals, so that the back end gets large jobs however short they are.
class Scan {
 public:
  Scan(Backend& backend, const LevelsRequest& request, const std::function<void(const IntervalLevels&)>& on_interval,
       const std::stop_token& stop, const Progress& progress)
      : request_(request),
        on_interval_(on_interval),
        stop_(stop),
        progress_(progress),
        box_(cut_to_signal(request.box, request.signal, "The range")),
        sums_(backend, request),
        analysis_(sums_.analysis()),
        interval_(sums_.size(), request.percents),
        overall_(request.wants_overall ? sums_.size() : 0, request.percents) {}

  std::optional<IntervalLevels> run() {
    const Range all{sample_at(box_.start_s), sample_at(box_.end_s)};
    const SharedGaps gaps = request_.signal.recording->gaps();
    const auto stretches = gaps->stretches(all, request_.signal.length);
    std::int64_t next_number = 0;
    for (const Range stretch : stretches) {
      for (auto number = std::max(next_number, interval_at(stretch.within(all).begin));
           samples_of(number).begin < stretch.within(all).end; next_number = ++number)
        add_interval(number, *gaps);
    }
    flush();
    end_interval();
    if (overall_.empty()) return std::nullopt;
    return overall_.take({box_.start_s, box_.end_s, box_.start_s});
  }

 private:
  std::int64_t sample_at(double seconds) const { return std::llround(seconds * request_.signal.rate_hz()); }
  double start_of(std::int64_t number) const {
    if (request_.every_s == 0) return number == 0 ? box_.start_s : box_.end_s;
    return std::min(box_.end_s, box_.start_s + static_cast<double>(number) * request_.every_s);
  }
  Range samples_of(std::int64_t number) const { return {sample_at(start_of(number)), sample_at(start_of(number + 1))}; }
  std::int64_t interval_at(std::int64_t sample) const {
    const double seconds = static_cast<double>(sample) / request_.signal.rate_hz() - box_.start_s;
    return request_.every_s == 0 ? 0 : static_cast<std::int64_t>(std::max(0.0, seconds / request_.every_s));
  }

  void add_interval(std::int64_t number, const Gaps& gaps) {
    const Range samples = samples_of(number);
    const std::int64_t hop = analysis_.nominal_hop();
    const std::int64_t run_frames = sums_.frames_per_run();
    const std::int64_t batch_runs = sums_.runs_per_batch();
    Range longest;
    for (const Range stretch : gaps.stretches(samples, request_.signal.length)) {
      const Range part = stretch.within(samples);
      if (part.size() > longest.size()) longest = part;
      const std::int64_t frames = FrameGrid::of(part.size(), analysis_.size, hop, false).count;
      // What is left over goes frame by frame, so that there are only two lengths of run.
      for (std::int64_t frame = 0; frame < frames; frame += runs_.back().frames) {
        if (std::ssize(runs_) >= batch_runs) flush();
        runs_.push_back({part.begin + frame * hop, frames - frame >= run_frames ? run_frames : 1});
        numbers_.push_back(number);
      }
    }
    if (longest.size() >= limits::min_size && longest.size() < analysis_.size) add_short_piece(number, longest);
  }

  /// An interval without room for a frame gets a shorter one. Its DC would reach further up, and is taken off first.
  void add_short_piece(std::int64_t number, Range samples) {
    flush();
    Analysis shorter = analysis_;
    shorter.size = static_cast<int>(samples.size());
    shorter.padded_size = analysis_.fft_size();
    const auto tapers = tapers_for(shorter, request_.signal.rate_hz(), stop_);
    std::vector<float> values(samples.size());
    request_.signal.read(samples, values.data());
    const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    std::vector<double> frame(values.size());
    std::ranges::transform(values, tapers->weights, frame.begin(),
                           [&](float value, float weight) { return (value - mean) * weight; });

    RealDft dft(tapers->fft_size);
    std::vector<float> density;
    for (const auto bin : dft.forward(frame)) density.push_back(static_cast<float>(std::norm(bin)));
    density.front() *= tapers->edge_gain;
    if (tapers->fft_size % 2 == 0) density.back() *= tapers->edge_gain;
    std::vector<float> powers(sums_.size());
    sums_.of_spectrum(density.data(), powers.data());
    count(number, {samples.begin, 1}, powers.data());
  }

  void flush() {
    throw_if_stopped(stop_);
    if (runs_.empty()) return;
    const std::vector<float> powers = sums_.of_runs(runs_, stop_);

    const SharedGaps gaps = request_.signal.recording->gaps();  // Reading may have found more.
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      const FrameRun& run = runs_[index];
      const Range samples{run.first_sample,
                          run.first_sample + (run.frames - 1) * analysis_.nominal_hop() + analysis_.size};
      if (gaps->within(samples).empty()) count(numbers_[index], run, &powers[index * sums_.size()]);
    }
    progress_.report((static_cast<double>(runs_.back().first_sample) / request_.signal.rate_hz() - box_.start_s) /
                     box_.duration_s());
    runs_.clear();
    numbers_.clear();
  }

  void count(std::int64_t number, const FrameRun& run, const float* powers) {
    if (number != number_) end_interval();
    if (interval_.empty()) first_sample_ = run.first_sample;
    number_ = number;
    interval_.add(powers, static_cast<double>(run.frames));
    if (request_.wants_overall) overall_.add(powers, static_cast<double>(run.frames));
  }

  void end_interval() {
    if (interval_.empty()) return;
    const double first_s = static_cast<double>(first_sample_) / request_.signal.rate_hz();
    on_interval_(interval_.take({start_of(number_), start_of(number_ + 1), first_s}));
  }

  const LevelsRequest& request_;
  const std::function<void(const IntervalLevels&)>& on_interval_;
  const std::stop_token& stop_;
  const Progress& progress_;
  Box box_;
  BandSums sums_;
  Analysis analysis_;
  std::vector<FrameRun> runs_;
  std::vector<std::int64_t> numbers_;  ///< Each run's interval.
  std::int64_t number_ = 0;            ///< Of the interval that is being tallied.
  std::int64_t first_sample_ = 0;
  Tally interval_;
  Tally overall_;
};

}  // namespace

void LevelsRequest::use_usual_frames() {
  const double samples = std::floor(signal.rate_hz() * (every_s > 0 ? std::min(1.0, every_s) : 1) + 1e-6);
  analysis.size = static_cast<int>(std::clamp<double>(samples, limits::min_size, limits::max_size));
  analysis.padded_size = 0;
  analysis.hop = analysis.size / 2;
}

std::vector<LevelBand> LevelsRequest::bands() const {
  const double rate_hz = signal.rate_hz();
  const double low_hz = std::max(box.low_hz, band_set == BandSet::broadband ? dc_reach_hz(analysis, rate_hz) : 0);
  auto found = level_bands(band_set, low_hz, box.high_hz, rate_hz / 2, rate_hz / analysis.size);
  if (found.empty())
    throw UsageError({Setting{"freq"}, " holds no such band; widen it, or use a larger ", Setting{"size"}, "."});
  return found;
}

double LevelsRequest::estimate_ms(const Backend& backend) const {
  const double rate_hz = signal.rate_hz();
  const Range samples =
      Range{std::llround(box.start_s * rate_hz), std::llround(box.end_s * rate_hz)}.within({0, signal.length});
  const auto frames = signal.recording->gaps()->recorded_in(samples) / analysis.nominal_hop();
  return static_cast<double>(frames) * backend.estimate_column_ms(frame_job(signal, analysis, analysis.nominal_hop()));
}

std::optional<IntervalLevels> scan_levels(Backend& backend, const LevelsRequest& request,
                                          const std::function<void(const IntervalLevels&)>& on_interval,
                                          const std::stop_token& stop, const Progress& progress) {
  validate(request.analysis);
  if (request.every_s > 0 && request.every_s * request.signal.rate_hz() < limits::min_size)
    throw UsageError({Setting{"every"}, " must span at least 8 samples."});
  return Scan(backend, request, on_interval, stop, progress).run();
}

}  // namespace hopscope
