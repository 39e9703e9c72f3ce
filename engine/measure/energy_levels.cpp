// Levels as energy: reads the pieces on all cores, and gives each to an EnergyMeter.
#include <algorithm>

#include "engine/base/parallel.hpp"
#include "engine/measure/energy_meter.hpp"
#include "engine/measure/level_tally.hpp"

namespace hopscope {
namespace {

struct MeasuredPiece {
  LevelPiece piece;
  EnergyMeter::Frames frames;
};

/// What one thread keeps from piece to piece.
struct PieceWorker {
  std::vector<float> samples;
  std::optional<EnergyMeter> meter;
};

class EnergyScan {
 public:
  EnergyScan(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
             const Progress& progress)
      : backend_(backend),
        request_(request),
        tally_(tally),
        stop_(stop),
        progress_(progress),
        bands_(std::ssize(request.bands())),
        longest_piece_(std::max<std::int64_t>(1 << 22, std::int64_t{8} * EnergyMeter::frame_size_for(request))),
        workers_(available_threads()) {}

  /// A piece is measured in memory, so a long one is cut into equal parts.
  void add(const LevelPiece& piece) {
    const Range all = piece.samples;
    const std::int64_t part_samples = ceil_div(all.size(), ceil_div(all.size(), longest_piece_));
    for (auto first = all.begin; first < all.end; first += part_samples) {
      waiting_.push_back({piece.interval, all.within({first, first + part_samples}), piece.calibration});
      waiting_samples_ += waiting_.back().samples.size();
      if (is_wave_full()) flush();
    }
  }

  void flush() {
    if (waiting_.empty()) return;
    std::vector<std::vector<MeasuredPiece>> results(waiting_.size());
    parallel_for(std::ssize(waiting_),
                 [&](std::int64_t task, int worker) { measure(waiting_[task], workers_[worker], results[task]); });

    for (const std::vector<MeasuredPiece>& result : results) {
      for (const auto& [piece, frames] : result) {
        for (std::size_t frame = 0; frame < frames.samples.size(); ++frame)
          tally_.add(piece, &frames.powers[frame * bands_], frames.samples[frame]);
      }
    }
    progress_.report(tally_.fraction_at(waiting_.back().samples.end));
    waiting_.clear();
    waiting_samples_ = 0;
  }

 private:
  /// Enough for several tasks a thread, with results in bounded memory.
  bool is_wave_full() const {
    constexpr std::int64_t tasks_per_thread = 6;
    constexpr std::int64_t most_result_floats = 1 << 20;
    constexpr std::int64_t floats_of_overhead = 50;
    const std::int64_t threads = std::ssize(workers_);
    const std::int64_t frames = std::ssize(waiting_) + 3 * waiting_samples_ / EnergyMeter::frame_size_for(request_);
    const bool is_large = waiting_samples_ >= tasks_per_thread * threads * longest_piece_ ||
                          frames * (bands_ + floats_of_overhead) >= threads * most_result_floats;
    return is_large && std::ssize(waiting_) % threads == 0;
  }

  void measure(const LevelPiece& piece, PieceWorker& worker, std::vector<MeasuredPiece>& results) const {
    throw_if_stopped(stop_);
    const Signal& signal = request_.signal;
    worker.samples.resize(piece.samples.size());
    // In steps, since on a slow disk each read is a wait.
    constexpr std::int64_t read_samples = 1 << 17;
    for (auto first = piece.samples.begin; first < piece.samples.end; first += read_samples) {
      throw_if_stopped(stop_);
      signal.read(piece.samples.within({first, first + read_samples}), &worker.samples[first - piece.samples.begin]);
    }

    if (const SharedGaps gaps = signal.recording->gaps();
        !gaps->within(piece.samples).empty()) {  // Reading has found damage.
      for (const Range stretch : gaps->stretches(piece.samples, signal.length))
        measure({piece.interval, stretch.within(piece.samples), piece.calibration}, worker, results);
      return;
    }

    if (!worker.meter || worker.meter->response() != response_of(piece.calibration))
      worker.meter.emplace(backend_, request_, response_of(piece.calibration));
    results.push_back({piece, worker.meter->measure(worker.samples, stop_)});
  }

  Backend& backend_;
  const LevelsRequest& request_;
  LevelTally& tally_;
  const std::stop_token& stop_;
  const Progress& progress_;
  std::int64_t bands_;
  std::int64_t longest_piece_;
  std::vector<PieceWorker> workers_;
  std::vector<LevelPiece> waiting_;
  std::int64_t waiting_samples_ = 0;
};

}  // namespace

void tally_energy(Backend& backend, const LevelsRequest& request, LevelTally& tally, const std::stop_token& stop,
                  const Progress& progress) {
  EnergyScan scan(backend, request, tally, stop, progress);
  tally.for_each_interval([&](const std::vector<LevelPiece>& pieces) {
    for (const LevelPiece& piece : pieces) scan.add(piece);
  });
  scan.flush();
}

}  // namespace hopscope
