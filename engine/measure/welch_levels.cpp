// Levels by Welch's method: the mean of the windowed frames that lie wholly inside an interval.
#include <algorithm>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/measure/band_sums.hpp"
#include "engine/measure/level_tally.hpp"

namespace hopscope {
namespace {

/// Gathers runs of frames from many intervals, so that the back end gets large jobs however short they are.
class WelchScan {
 public:
  WelchScan(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
            const Progress& progress)
      : backend_(backend), request_(request), tally_(tally), stop_(stop), progress_(progress) {}

  void add_interval(const std::vector<LevelPiece>& pieces) {
    const auto length_of = [](const LevelPiece& piece) { return piece.samples.size(); };
    const LevelPiece& longest = *std::ranges::max_element(pieces, {}, length_of);
    if (length_of(longest) >= request_.analysis.size) {
      for (const LevelPiece& piece : pieces) add_frames(piece);
    } else if (length_of(longest) >= limits::min_size) {
      add_short_piece(longest);
    }
  }

  void flush() {
    throw_if_stopped(stop_);
    if (runs_.empty()) return;
    const std::vector<float> powers = sums_->of_runs(request_.signal, runs_, stop_);
    const SharedGaps gaps = request_.signal.recording->gaps();  // Reading may have found more.
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (gaps->within(pieces_[run].samples).empty())
        tally_.add(pieces_[run], &powers[run * sums_->size()], static_cast<double>(runs_[run].frames));
    }
    progress_.report(tally_.fraction_at(runs_.back().first_sample));
    runs_.clear();
    pieces_.clear();
  }

 private:
  void use_response_of(const LevelPiece& piece) {
    if (sums_ && response_ == response_of(piece.calibration)) return;
    flush();
    response_ = response_of(piece.calibration);
    sums_.emplace(backend_, request_, response_, request_.analysis);
  }

  void add_frames(const LevelPiece& piece) {
    use_response_of(piece);
    const int size = request_.analysis.size;
    const std::int64_t hop = request_.analysis.nominal_hop();
    const std::int64_t frames = FrameGrid::of(piece.samples.size(), size, hop, false).count;
    const std::int64_t batch_frames = sums_->runs_per_batch() * sums_->frames_per_run();
    for (std::int64_t first = 0; first < frames; first += batch_frames) {
      for (const FrameRun& run :
           sums_->runs_of(piece.samples.begin + first * hop, std::min(batch_frames, frames - first))) {
        if (std::ssize(runs_) >= sums_->runs_per_batch()) flush();
        runs_.push_back(run);
        pieces_.push_back(
            {piece.interval, {run.first_sample, run.first_sample + (run.frames - 1) * hop + size}, piece.calibration});
      }
    }
  }

  /// An interval without room for a frame gets a shorter one. Its DC would reach further up, and is taken off first.
  void add_short_piece(const LevelPiece& piece) {
    use_response_of(piece);
    flush();
    Analysis shorter = sums_->analysis();
    shorter.padded_size = shorter.fft_size();
    shorter.size = static_cast<int>(piece.samples.size());
    const auto tapers = tapers_for(shorter, request_.signal.rate_hz(), stop_);

    std::vector<float> values(piece.samples.size());
    request_.signal.read(piece.samples, values.data());
    const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    std::vector<double> frame(values.size());
    std::ranges::transform(values, tapers->weights, frame.begin(),
                           [&](float value, float weight) { return (value - mean) * weight; });

    RealDft dft(tapers->fft_size);
    std::vector<float> density;
    for (const auto bin : dft.forward(frame)) density.push_back(static_cast<float>(std::norm(bin)));
    density.front() *= tapers->edge_gain;
    if (tapers->fft_size % 2 == 0) density.back() *= tapers->edge_gain;

    std::vector<float> powers(sums_->size());
    sums_->weights().sum(density.data(), powers.data());
    tally_.add(piece, powers.data(), 1);
  }

  Backend& backend_;
  const LevelsRequest& request_;
  LevelTally& tally_;
  const std::stop_token& stop_;
  const Progress& progress_;
  Response response_;
  std::optional<BandSums> sums_;  ///< For that response.
  std::vector<FrameRun> runs_;
  std::vector<LevelPiece> pieces_;  ///< The part of its piece that each run covers.
};

}  // namespace

void tally_welch(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
                 const Progress& progress) {
  WelchScan scan(backend, request, tally, stop, progress);
  tally.for_each_interval([&](const std::vector<LevelPiece>& pieces) { scan.add_interval(pieces); });
  scan.flush();
}

}  // namespace hopscope
