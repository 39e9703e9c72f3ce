// Levels by Welch's method: the mean of the windowed frames that lie wholly inside an interval.

#include <algorithm>
#include <deque>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/levels/band_sums.hpp"
#include "engine/levels/level_tally.hpp"

namespace hopscope {
namespace {

/// Runs of frames from many intervals, so that the back end gets large jobs however short the intervals are.
struct WelchBatch {
  SampleRange samples;
  std::shared_ptr<const BandSums> sums;  ///< For the one response that all its pieces have.
  std::vector<LevelPiece> pieces;        ///< The part of its piece that each run covers.
  std::vector<FrameRun> runs;            ///< None where the pieces are too short for a frame.
};

class WelchReducer final : public Reducer<WelchBatch, std::vector<float>> {
 public:
  explicit WelchReducer(LevelTally& tally)
      : tally_(tally), signal_(tally.request().signal), analysis_(tally.request().analysis) {}

  ScanPlan plan(const Backend& /*backend*/) const override { return tally_.plan(); }

  std::optional<WelchBatch> next_part(const PartAdvice& advice) override {
    if (!has_waiting_piece()) return std::nullopt;
    if (!sums_ || !has_same_response(waiting_.front()) || are_sums_for_gpu_ != advice.is_for_gpu) {
      are_sums_for_gpu_ = advice.is_for_gpu;
      response_ = response_of(waiting_.front().calibration);
      sums_ = std::make_shared<const BandSums>(advice.is_for_gpu, tally_.request(), response_, analysis_);
    }

    WelchBatch batch{.sums = sums_};
    const bool is_of_short_pieces = is_short(waiting_.front());
    while (std::ssize(batch.pieces) < sums_->runs_per_batch() && has_waiting_piece() &&
           is_short(waiting_.front()) == is_of_short_pieces && has_same_response(waiting_.front())) {
      if (is_of_short_pieces) {
        batch.pieces.push_back(waiting_.front());
      } else {
        take_runs(waiting_.front(), batch);
      }
      if (is_short(waiting_.front())) waiting_.pop_front();
    }
    batch.samples = {batch.pieces.front().samples.begin, batch.pieces.back().samples.end};
    return batch;
  }

  /// Laid out [piece][band].
  std::vector<float> reduce(const WelchBatch& batch, const FrameReader& reader) const override {
    if (!batch.runs.empty()) return batch.sums->of_runs(signal_, batch.runs, reader);
    std::vector<float> powers(batch.pieces.size() * batch.sums->size());
    for (std::size_t index = 0; index < batch.pieces.size(); ++index) {
      const std::vector<float> density = density_of_short(batch.pieces[index], batch.sums->analysis(), reader);
      batch.sums->weights().sum(density.data(), &powers[index * batch.sums->size()]);
    }
    return powers;
  }

  void merge(const WelchBatch& batch, std::vector<float>&& powers) override {
    const SharedGaps gaps = signal_.recording->gaps();  // Reading may have found more since the runs were laid out.
    for (std::size_t index = 0; index < batch.pieces.size(); ++index) {
      if (!gaps->within(batch.pieces[index].samples).empty()) continue;
      const std::int64_t frames = batch.runs.empty() ? 1 : batch.runs[index].frames;
      tally_.add(batch.pieces[index], &powers[index * batch.sums->size()], static_cast<double>(frames));
    }
  }

 private:
  bool is_short(const LevelPiece& piece) const { return piece.samples.size() < analysis_.size; }
  bool has_same_response(const LevelPiece& piece) const { return response_of(piece.calibration) == response_; }

  /// An interval's pieces that have room for a frame wait their turn. If none has, its longest does.
  bool has_waiting_piece() {
    while (waiting_.empty()) {
      const std::vector<LevelPiece> pieces = tally_.next_interval();
      if (pieces.empty()) return false;
      std::ranges::copy_if(pieces, std::back_inserter(waiting_),
                           [this](const LevelPiece& one) { return !is_short(one); });
      const LevelPiece longest = std::ranges::max(pieces, {}, [](const LevelPiece& one) { return one.samples.size(); });
      if (waiting_.empty() && longest.samples.size() >= limits::min_size) waiting_.push_back(longest);
    }
    return true;
  }

  /// Moves as many of the piece's frames into the batch as that has room for. The piece is left with the rest.
  void take_runs(LevelPiece& piece, WelchBatch& batch) const {
    const std::int64_t hop = analysis_.nominal_hop();
    const std::int64_t room = (sums_->runs_per_batch() - std::ssize(batch.runs)) * sums_->frames_per_run();
    const std::int64_t frames = std::min(room, FrameGrid::of(piece.samples.size(), analysis_.size, hop, false).count);
    for (const FrameRun& run : sums_->runs_of(piece.samples.begin, frames)) {
      const SampleRange covered{run.first_sample, run.first_sample + (run.frames - 1) * hop + analysis_.size};
      batch.runs.push_back(run);
      batch.pieces.push_back({piece.interval, covered, piece.calibration});
    }
    piece.samples.begin += frames * hop;
  }

  /// From one shorter frame. Its DC would reach further up the spectrum, and is taken off first.
  std::vector<float> density_of_short(const LevelPiece& piece, Analysis analysis, const FrameReader& reader) const {
    analysis.padded_size = analysis.fft_size();
    analysis.size = static_cast<int>(piece.samples.size());
    std::vector<float> samples;
    reader.read_samples(signal_, piece.samples, samples);
    const double mean = signal_.is_complex() ? 0 : std::reduce(samples.begin(), samples.end(), 0.0) / analysis.size;
    for (float& sample : samples) sample = static_cast<float>(sample - mean);
    return power_of_frame(samples, *tapers_for(analysis, signal_.frequencies(), reader.stop()), reader.stop());
  }

  LevelTally& tally_;
  const Signal& signal_;
  const Analysis& analysis_;
  std::deque<LevelPiece> waiting_;
  Response response_;
  std::shared_ptr<const BandSums> sums_;  ///< For that response.
  bool are_sums_for_gpu_ = false;
};

}  // namespace

std::unique_ptr<AnyReducer> make_welch_reducer(LevelTally& tally) { return std::make_unique<WelchReducer>(tally); }

}  // namespace hopscope
