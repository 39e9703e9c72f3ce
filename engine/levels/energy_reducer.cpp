// Levels as energy: each piece is read whole, and given to an EnergyMeter. A FastMeter gets its cells from that read.

#include <deque>
#include <mutex>

#include "engine/backend/buffer_recording.hpp"
#include "engine/levels/energy_meter.hpp"
#include "engine/levels/level_kernels.hpp"
#include "engine/levels/level_tally.hpp"
#include "engine/levels/meter_filter.hpp"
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
  SampleRange stretch;  ///< That it lies in.
  EnergyMeter::Frames frames = {};
  CellSquares cells = {};  ///< Empty without a meter.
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
    const bool is_filtered = request_.gets_meter() && MeterFilter::is_needed(request_, {});
    const bool goes_to_gpu = is_decoded_by_gpu(advice.is_for_gpu) || (advice.is_for_gpu && is_filtered);
    const std::int64_t enough_samples = goes_to_gpu ? 1 << 22 : (is_filtered ? 1 << 20 : 1 << 17);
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
    const Signal& signal = request_.signal;
    const SharedGaps gaps = signal.recording->gaps();  // Reading may have found more since the pieces were cut.
    std::vector<MeasuredPiece> results;
    for (const LevelPiece& piece : group.pieces) {
      for (const SampleRange stretch : gaps->stretches(piece.samples, signal.length))
        results.push_back({{piece.interval, stretch.within(piece.samples), piece.calibration}, stretch});
    }
    for (auto first = results.begin(); first != results.end();) {
      const auto end = std::find_if(first, results.end(), [&](const MeasuredPiece& one) {
        return one.stretch != first->stretch || one.piece.calibration != first->piece.calibration;
      });
      measure_together({first, end}, reader);
      first = end;
    }
    return results;
  }

  void merge(const PieceGroup& /*group*/, std::vector<MeasuredPiece>&& results) override {
    for (const auto& [piece, stretch, frames, cells] : results) {
      for (std::size_t frame = 0; frame < frames.samples.size(); ++frame)
        tally_.add(piece, &frames.powers[frame * bands_], frames.samples[frame]);
      if (!cells.sums.empty()) tally_.add(piece, cells, piece.samples.begin > stretch.begin);
    }
  }

 private:
  /// What one thread keeps from piece to piece.
  struct ThreadTools {
    std::vector<float> samples;
    SampleRange held;  ///< Which those are.
    std::optional<EnergyMeter> meter;
  };

  /// Where the samples of neighbouring pieces come from.
  struct Source {
    Signal signal;
    std::int64_t end_sample = 0;
    bool is_on_gpu = false;    ///< Or is decoded there.
    bool gives_cells = false;  ///< A meter takes the samples as they are.
  };

  bool is_decoded_by_gpu(bool has_gpu) const { return has_gpu && request_.signal.recording->flac_share() > 0; }

  /// Of a long piece, the host needs at most the two ends.
  static bool is_long_for_gpu(SampleRange piece, const FrameReader& reader) {
    constexpr std::int64_t least_samples = 1 << 18;
    return reader.backend().is_gpu() && piece.size() >= least_samples;
  }

  /// The pieces follow one another, and have one calibration.
  void measure_together(std::span<MeasuredPiece> pieces, const FrameReader& reader) const {
    ThreadTools& tools = threads_[reader.thread_number()];
    const Response response = response_of(pieces.front().piece.calibration);
    if (!tools.meter || tools.meter->response() != response) tools.meter.emplace(request_, response);
    tools.held = {};

    const bool needs_filter = MeterFilter::is_needed(request_, response);
    const bool has_gpu = reader.backend().is_gpu();
    Source source{request_.signal, pieces.back().piece.samples.end, is_decoded_by_gpu(has_gpu),
                  request_.gets_meter() && !needs_filter};
    if (request_.gets_meter() && needs_filter && !request_.signal.is_complex()) {
      source.signal = add_filtered_cells(pieces, *filter_for(response), reader);
      source.is_on_gpu = has_gpu;
    }

    for (MeasuredPiece& one : pieces) {
      if (is_long_for_gpu(one.piece.samples, reader) && (source.is_on_gpu || !tools.meter->is_plain_sum())) {
        measure_on_backend(one, source, *tools.meter, reader);
      } else {
        measure_on_host(one, source, tools, reader);
      }
    }
  }

  std::shared_ptr<const MeterFilter> filter_for(const Response& response) const {
    const std::scoped_lock lock(mutex_);
    if (!filter_ || filter_->response() != response) filter_ = std::make_shared<const MeterFilter>(request_, response);
    return filter_;
  }

  /// Returns the signal as it was read for that.
  Signal add_filtered_cells(std::span<MeasuredPiece> pieces, const MeterFilter& filter,
                            const FrameReader& reader) const {
    const SampleRange all{pieces.front().piece.samples.begin, pieces.back().piece.samples.end};
    const MeterFilter::Filtered filtered = filter.run(request_.signal, all, pieces.front().stretch, reader);
    const bool stays = pieces.size() == 1 || is_long_for_gpu(pieces[1].piece.samples, reader);
    const auto samples = stays ? filtered.samples : HostBuffer::fetch(filtered.samples, all.size());
    LevelKernels& kernels = stays ? reader.backend().kernels<LevelKernels>() : LevelKernels::on_cpu();
    for (MeasuredPiece& one : pieces) {
      const SampleRange own{one.piece.samples.begin - all.begin, one.piece.samples.end - all.begin};
      one.cells = kernels.cell_squares(*samples, own, tally_.cell_shape());
    }
    return filtered.unfiltered;
  }

  void measure_on_backend(MeasuredPiece& one, const Source& source, EnergyMeter& meter,
                          const FrameReader& reader) const {
    const std::int64_t length = one.piece.samples.size();
    const std::shared_ptr<Buffer> samples = reader.load_samples(source.signal, one.piece.samples);
    auto& kernels = reader.backend().kernels<LevelKernels>();
    const FrequencyAxis axis = request_.signal.frequencies();
    const int values = axis.values_per_sample();
    if (!axis.is_complex) kernels.take_off_mean(*samples, length);
    if (source.gives_cells) one.cells = kernels.cell_squares(*samples, {0, length}, tally_.cell_shape());
    one.frames = meter.is_plain_sum()
                     ? meter.of_mean_square(values * kernels.mean_square(*samples, values * length), length)
                     : meter.measure(Signal::of(std::make_shared<BufferRecording>(samples, length, axis)), reader);
  }

  /// A GPU gives many short pieces in the time of one, so there the later ones are read with it.
  static std::span<float> read_piece(SampleRange piece, const Source& source, ThreadTools& tools,
                                     const FrameReader& reader) {
    if (piece.end > tools.held.end) {
      tools.held = {piece.begin, source.is_on_gpu ? source.end_sample : piece.end};
      reader.read_samples(source.signal, tools.held, tools.samples);
    }
    const int values = source.signal.values_per_sample();
    return std::span(tools.samples).subspan((piece.begin - tools.held.begin) * values, piece.size() * values);
  }

  void measure_on_host(MeasuredPiece& one, const Source& source, ThreadTools& tools, const FrameReader& reader) const {
    const std::span<float> samples = read_piece(one.piece.samples, source, tools, reader);
    EnergyMeter& meter = tools.meter.value();
    const FrequencyAxis axis = request_.signal.frequencies();
    if (!axis.is_complex) take_off_mean(samples);
    if (source.gives_cells) one.cells = cell_squares(samples, tally_.cell_shape());
    one.frames = meter.is_plain_sum()
                     ? meter.of_mean_square(axis.values_per_sample() * mean_square(samples), one.piece.samples.size())
                     : meter.measure(Signal::of(std::make_shared<HeldSamples>(samples, axis)), reader);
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
  mutable std::mutex mutex_;  ///< Guards the filter.
  mutable std::shared_ptr<const MeterFilter> filter_;
};

}  // namespace

std::unique_ptr<AnyReducer> make_energy_reducer(LevelTally& tally) { return std::make_unique<EnergyReducer>(tally); }

}  // namespace hopscope
