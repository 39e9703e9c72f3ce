// Levels as energy: each piece is read whole, and given to an EnergyMeter.

#include <deque>

#include "engine/backend/buffer_recording.hpp"
#include "engine/levels/energy_meter.hpp"
#include "engine/levels/level_kernels.hpp"
#include "engine/levels/level_tally.hpp"
#include "engine/source/held_samples.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// Consecutive pieces that one thread measures.
struct PieceGroup {
  SampleRange samples;
  std::vector<LevelPiece> pieces;
};

struct MeasuredPiece {
  LevelPiece piece;
  EnergyMeter::Frames frames;
};

class EnergyReducer final : public Reducer<PieceGroup, std::vector<MeasuredPiece>> {
 public:
  explicit EnergyReducer(LevelTally& tally)
      : tally_(tally),
        request_(tally.request()),
        bands_(std::ssize(request_.bands())),
        frame_size_(EnergyMeter::frame_size_for(request_)),
        threads_(available_threads()) {}

  /// Reading is most of the work, so the pieces go side by side even where a GPU transforms them.
  ScanPlan plan(const Backend& /*backend*/) const override {
    ScanPlan plan = tally_.plan();
    plan.parts_per_thread = 4;
    return plan;
  }

  /// Short pieces are grouped, until that is worth handing to a thread or their results are many.
  std::optional<PieceGroup> next_part(const PartAdvice& advice) override {
    const std::int64_t enough_samples = is_decoded_by_gpu(advice.is_for_gpu) ? 1 << 22 : 1 << 17;
    constexpr std::int64_t most_result_floats = 1 << 18;
    constexpr std::int64_t floats_of_overhead = 50;
    PieceGroup group;
    std::int64_t samples = 0;
    const auto result_floats = [&] {
      return (std::ssize(group.pieces) + 3 * samples / frame_size_) * (bands_ + floats_of_overhead);
    };
    while (samples < enough_samples && result_floats() < most_result_floats && has_waiting_piece()) {
      samples += waiting_.front().samples.size();
      group.pieces.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
    }
    if (group.pieces.empty()) return std::nullopt;
    group.samples = {group.pieces.front().samples.begin, group.pieces.back().samples.end};
    return group;
  }

  std::vector<MeasuredPiece> reduce(const PieceGroup& group, const FrameReader& reader) const override {
    ThreadTools& tools = threads_[reader.thread_number()];
    const Signal& signal = request_.signal;
    const SharedGaps gaps = signal.recording->gaps();  // Reading may have found more since the pieces were cut.
    tools.held = {};
    std::vector<MeasuredPiece> results;
    for (const LevelPiece& piece : group.pieces) {
      if (!tools.meter || tools.meter->response() != response_of(piece.calibration))
        tools.meter.emplace(request_, response_of(piece.calibration));
      for (const SampleRange stretch : gaps->stretches(piece.samples, signal.length)) {
        const LevelPiece unbroken{piece.interval, stretch.within(piece.samples), piece.calibration};
        const SampleRange with_later = stretch.within({unbroken.samples.begin, group.samples.end});
        results.push_back({unbroken, is_best_left_on_gpu(unbroken.samples, *tools.meter, reader)
                                         ? measure_on_backend(unbroken.samples, *tools.meter, reader)
                                         : measure_on_host(read_piece(unbroken.samples, with_later, tools, reader),
                                                           *tools.meter, reader)});
      }
    }
    return results;
  }

  void merge(const PieceGroup& /*group*/, std::vector<MeasuredPiece>&& results) override {
    for (const auto& [piece, frames] : results) {
      for (std::size_t frame = 0; frame < frames.samples.size(); ++frame)
        tally_.add(piece, &frames.powers[frame * bands_], frames.samples[frame]);
    }
  }

 private:
  /// What one thread keeps from piece to piece.
  struct ThreadTools {
    std::vector<float> samples;
    SampleRange held;  ///< Which those are.
    std::optional<EnergyMeter> meter;
  };

  bool is_decoded_by_gpu(bool has_gpu) const { return has_gpu && request_.signal.recording->flac_share() > 0; }

  /// Of a long piece, the host needs at most the two ends.
  bool is_best_left_on_gpu(SampleRange piece, const EnergyMeter& meter, const FrameReader& reader) const {
    constexpr std::int64_t least_samples = 1 << 18;
    if (!reader.backend().is_gpu() || piece.size() < least_samples) return false;
    return is_decoded_by_gpu(true) || !meter.is_plain_sum();
  }

  EnergyMeter::Frames measure_on_backend(SampleRange piece, EnergyMeter& meter, const FrameReader& reader) const {
    const std::shared_ptr<Buffer> samples = reader.load_samples(request_.signal, piece);
    auto& kernels = reader.backend().kernels<LevelKernels>();
    const FrequencyAxis axis = request_.signal.frequencies();
    if (!axis.is_complex) kernels.take_off_mean(*samples, piece.size());
    if (meter.is_plain_sum()) {
      const int values = axis.values_per_sample();
      return meter.of_mean_square(values * kernels.mean_square(*samples, values * piece.size()), piece.size());
    }
    return meter.measure(Signal::of(std::make_shared<BufferRecording>(samples, piece.size(), axis)), reader);
  }

  /// A GPU decodes many short pieces in the time of one, so there the later pieces of the stretch are read with it.
  std::span<float> read_piece(SampleRange piece, SampleRange with_later, ThreadTools& tools,
                              const FrameReader& reader) const {
    if (piece.end > tools.held.end) {
      tools.held = is_decoded_by_gpu(reader.backend().is_gpu()) ? with_later : piece;
      reader.read_samples(request_.signal, tools.held, tools.samples);
    }
    const int values = request_.signal.values_per_sample();
    return std::span(tools.samples).subspan((piece.begin - tools.held.begin) * values, piece.size() * values);
  }

  EnergyMeter::Frames measure_on_host(std::span<float> piece, EnergyMeter& meter, const FrameReader& reader) const {
    const FrequencyAxis axis = request_.signal.frequencies();
    const int values = axis.values_per_sample();
    if (!axis.is_complex) take_off_mean(piece);
    if (meter.is_plain_sum()) return meter.of_mean_square(values * mean_square(piece), std::ssize(piece) / values);
    return meter.measure(Signal::of(std::make_shared<HeldSamples>(piece, axis)), reader);
  }

  /// A piece is measured in memory, so a long one waits as several of equal length.
  bool has_waiting_piece() {
    if (!waiting_.empty()) return true;
    const std::int64_t longest = std::max<std::int64_t>(1 << 22, 8 * frame_size_);
    for (const auto& [interval, all, calibration] : tally_.next_interval()) {
      const std::int64_t length = ceil_div(all.size(), ceil_div(all.size(), longest));
      for (auto first = all.begin; first < all.end; first += length)
        waiting_.push_back({interval, all.within({first, first + length}), calibration});
    }
    return !waiting_.empty();
  }

  LevelTally& tally_;
  const LevelsRequest& request_;
  std::int64_t bands_;
  std::int64_t frame_size_;
  std::deque<LevelPiece> waiting_;
  mutable std::vector<ThreadTools> threads_;
};

}  // namespace

std::unique_ptr<AnyReducer> make_energy_reducer(LevelTally& tally) { return std::make_unique<EnergyReducer>(tally); }

}  // namespace hopscope
