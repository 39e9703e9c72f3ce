#include "engine/indices/index_table.hpp"

#include <algorithm>

#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/format.hpp"
#include "engine/indices/index_sums.hpp"
#include "engine/levels/intervals.hpp"
#include "engine/levels/level_kernels.hpp"
#include "engine/scan/scan.hpp"
#include "engine/source/held_samples.hpp"
#include "engine/tables/csv.hpp"
#include "engine/threads/parallel.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

const Analysis index_frames{.size = IndexSums::size, .hop = IndexSums::hop, .centered = false, .unit = Unit::psd};

struct IndexInterval {
  SampleRange samples;
  double start_s = 0;
  double end_s = 0;
};

/// Frames one hop apart, which are read at once.
struct FrameBlock {
  SampleRange samples;
  bool follows = false;  ///< The block before it, without a frame left out.

  std::int64_t frames() const { return (samples.size() - IndexSums::size) / IndexSums::hop + 1; }
};

class IndexReducer final : public Reducer<IndexInterval, std::optional<AcousticIndices>> {
 public:
  IndexReducer(const Input& input, const IndicesRequest& request)
      : input_(input),
        signal_(request.signal),
        intervals_(signal_, request.range, request.every_s),
        has_milliseconds_(need_milliseconds(input, intervals_.box().start_s, request.every_s)),
        threads_(available_threads()) {}

  std::string take_rows() { return csv_.take(); }

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {signal_, intervals_.all_samples(), Workload::of(index_frames), 2};
  }

  std::optional<IndexInterval> next_part(const PartAdvice& /*advice*/) override {
    const SharedGaps gaps = signal_.recording->gaps();
    std::int64_t first = intervals_.samples_of(next_).begin;
    for (const Range gap : gaps->within({first, first + 1})) first = gap.end;
    if (first >= intervals_.all_samples().end) return std::nullopt;
    const std::int64_t own = std::max(next_, intervals_.interval_at(first));
    next_ = own + 1;
    return IndexInterval{intervals_.samples_of(own), intervals_.start_of(own), intervals_.start_of(next_)};
  }

  std::optional<AcousticIndices> reduce(const IndexInterval& interval, const FrameReader& reader) const override {
    const std::vector<FrameBlock> blocks = blocks_of(interval.samples);
    if (blocks.empty()) return std::nullopt;
    BlockData& data = threads_[reader.thread_number()];
    IndexSums sums(signal_.rate_hz());
    for (const FrameBlock& block : blocks) {
      read_block(block, reader, data);
      for (std::int64_t frame = 0; frame < block.frames(); ++frame) {
        const auto [lowest, highest] =
            cpu::extremes_of(std::span(data.samples).subspan(frame * IndexSums::hop, IndexSums::hop));
        sums.add(data.amplitudes_of(frame), std::max(-lowest, highest), frame > 0 || block.follows);
      }
    }
    // The last block is still at hand.
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      if (block != blocks.rbegin()) read_block(*block, reader, data);
      for (std::int64_t frame = 0; frame < block->frames(); ++frame) sums.count_loud_cells(data.amplitudes_of(frame));
    }
    return sums.indices();
  }

  void merge(const IndexInterval& interval, std::optional<AcousticIndices>&& result) override {
    if (!result) return;
    const SharedGaps gaps = signal_.recording->gaps();
    const double rate_hz = signal_.rate_hz();
    const int decimals = decimals_of_seconds(rate_hz);
    csv_.text(file_at(input_, interval.start_s + 0.5 / rate_hz).file)
        .number(interval.start_s, decimals)
        .number(interval.end_s, decimals);
    csv_.plain(moment_text(input_, interval.start_s, has_milliseconds_));
    const auto& [aci, ndsi, bi, adi, temporal_entropy, spectral_entropy, events_per_s] = *result;
    for (const double index : {aci, ndsi, bi, adi, temporal_entropy, spectral_entropy, events_per_s})
      csv_.number(index, 5);
    csv_.number(static_cast<double>(gaps->recorded_in(interval.samples)) / rate_hz, decimals)
        .plain(zone_text(input_, interval.start_s))
        .text(to_string(signal_.channel))
        .end_row();
  }

 private:
  struct BlockData {
    std::vector<float> samples;
    std::vector<float> amplitudes;

    std::span<const float> amplitudes_of(std::int64_t frame) const {
      return std::span(amplitudes).subspan(frame * IndexSums::bins, IndexSums::bins);
    }
  };

  /// Frames start with each recorded stretch. Those that reach from one file into the next are left out.
  std::vector<FrameBlock> blocks_of(SampleRange interval) const {
    constexpr std::int64_t most_frames = 8192;
    std::vector<FrameBlock> blocks;
    const SharedGaps gaps = signal_.recording->gaps();
    for (const SampleRange whole : gaps->stretches(interval, signal_.length)) {
      const SampleRange stretch = whole.within(interval);
      for (const SampleRange piece : cut_by_files(stretch)) {
        const std::int64_t first =
            stretch.begin + ceil_div(piece.begin - stretch.begin, IndexSums::hop) * IndexSums::hop;
        for (auto start = first; start + IndexSums::size <= piece.end; start += most_frames * IndexSums::hop)
          blocks.push_back({{start, std::min(piece.end, start + (most_frames - 1) * IndexSums::hop + IndexSums::size)},
                            start > first});
      }
    }
    return blocks;
  }

  std::vector<SampleRange> cut_by_files(SampleRange stretch) const {
    const Timeline* const timeline = timeline_of(input_);
    if (timeline == nullptr) return {stretch};
    std::vector<SampleRange> pieces;
    const Range files = timeline->segments_in(stretch);
    for (auto file = files.begin; file < files.end; ++file)
      pieces.push_back(stretch.within(timeline->segments()[file].samples));
    return pieces;
  }

  void read_block(const FrameBlock& block, const FrameReader& reader, BlockData& data) const {
    reader.read_samples(signal_, block.samples, data.samples);
    take_off_mean(data.samples);
    const Signal held = Signal::of(std::make_shared<HeldSamples>(data.samples, signal_.frequencies()));
    ColumnJob job = frame_job(held, index_frames, index_frames.hop, reader.stop());
    job.values = IndexSums::bins;
    data.amplitudes.resize(block.frames() * IndexSums::bins);
    reader.quiet().columns(job, {0, block.frames()})->read(0, data.amplitudes);
    for (float& value : data.amplitudes) value = std::sqrt(value);

    const Response response = response_of(calibrations_.parts_of(block.samples).front().calibration);
    if (response.points.empty()) return;
    std::vector<float> gains(IndexSums::bins);
    for (int bin = 0; bin < IndexSums::bins; ++bin)
      gains[bin] = static_cast<float>(std::sqrt(response.correction_at(bin * signal_.rate_hz() / IndexSums::size)));
    for (auto frame = data.amplitudes.begin(); frame != data.amplitudes.end(); frame += IndexSums::bins)
      std::transform(gains.begin(), gains.end(), frame, frame, std::multiplies());
  }

  const Input& input_;
  CalibrationMap calibrations_ = input_.calibrations();
  Signal signal_;
  Intervals intervals_;
  bool has_milliseconds_;
  std::int64_t next_ = 0;
  mutable std::vector<BlockData> threads_;
  CsvText csv_;
};

}  // namespace

std::string index_rows(const Backends& backends, const Input& input, const IndicesRequest& request,
                       const std::stop_token& stop, const Progress& progress) {
  require_real(request.signal.frequencies(), "An acoustic index");
  if (request.every_s * request.signal.rate_hz() < 2 * IndexSums::size)
    throw UsageError({Setting{"every"}, " must span at least 2048 samples."});
  IndexReducer reducer(input, request);
  scan(backends, reducer, stop, progress);
  return reducer.take_rows();
}

}  // namespace hopscope
