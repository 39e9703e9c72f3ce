#include "engine/survey/cut_outs.hpp"

#include <algorithm>
#include <numeric>

#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

/// On either side of a call, to tell its background.
constexpr int context_columns = CutOut::columns / 2;
constexpr int all_columns = CutOut::columns + 2 * context_columns;
using RowLevels = std::array<std::array<float, all_columns>, CutOut::rows>;

/// A triangle of weights on neighbouring bins.
struct CutOutRow {
  std::int64_t first_bin = 0;
  std::vector<float> weights = {};
};

/// Sound has narrower rows at the bottom, as hearing has. Those that the axis lacks have no bins.
std::vector<CutOutRow> rows_on(const FrequencyAxis& axis, int size, const CutOutShape& shape) {
  const double knee_hz = axis.is_complex ? 1e3 * (shape.high_hz - shape.low_hz) - shape.low_hz : shape.high_hz / 16;
  const auto bin_of_row = [&](double row) {
    const double ratio = (shape.high_hz + knee_hz) / (shape.low_hz + knee_hz);
    return axis.bin_at((shape.low_hz + knee_hz) * std::pow(ratio, (row + 1) / (CutOut::rows + 1)) - knee_hz, size);
  };
  std::vector<CutOutRow> rows;
  for (int row = 0; row < CutOut::rows; ++row) {
    const double middle = bin_of_row(row);
    const double reach = std::max(1.0, (bin_of_row(row + 1) - bin_of_row(row - 1)) / 2);
    const BinRange bins = axis.all_bins(size).within(steps_between(middle - reach, middle + reach, 1));
    CutOutRow& own = rows.emplace_back(CutOutRow{bins.begin});
    for (auto bin = bins.begin; bin < bins.end; ++bin)
      own.weights.push_back(static_cast<float>((1 - std::abs(static_cast<double>(bin) - middle) / reach) / reach));
  }
  return rows;
}

/// Silence, as beyond a recording's ends, is no background.
float background_db(std::array<float, all_columns> levels_db) {
  constexpr float margin_db = 4;
  std::ranges::sort(levels_db);
  const auto* const first = std::ranges::upper_bound(levels_db, static_cast<float>(floor_db));
  return (first == levels_db.end() ? static_cast<float>(floor_db) : first[(levels_db.end() - first) / 4]) + margin_db;
}

CutOut cut_out_of(RowLevels levels_db) {
  constexpr float deepest_db = 70;
  float loudest_db = floor_db;
  for (const auto& row : levels_db) loudest_db = std::max(loudest_db, std::ranges::max(row));
  float highest_db = 1;
  for (auto& row : levels_db) {
    const float floor = std::max(background_db(row), loudest_db - deepest_db);
    for (float& db : row) db -= floor;
    highest_db = std::max(highest_db, std::ranges::max(std::span(row).subspan(context_columns, CutOut::columns)));
  }

  // A faint call is stretched to the whole range, and of a loud one only the top counts.
  const float range_db = std::min(highest_db, CutOut::range_db);
  CutOut cut_out;
  auto* cell = cut_out.cells.begin();
  for (const auto& row : levels_db) {
    for (const float db : std::span(row).subspan(context_columns, CutOut::columns))
      *cell++ = static_cast<std::uint8_t>(std::lround(255 * std::max(0.0F, 1 - (highest_db - db) / range_db)));
  }
  return cut_out;
}

/// Neighbouring calls of one signal.
struct CallBatch {
  SampleRange samples;
  Signal signal;
  std::span<const std::size_t> calls;
};

class CutOutReducer final : public Reducer<CallBatch, std::vector<CutOut>> {
 public:
  CutOutReducer(const std::shared_ptr<const Recording>& recording, std::span<const Detection> calls,
                const CutOutShape& shape, std::span<CutOut> out)
      : recording_(recording), calls_(calls), shape_(shape), out_(out) {
    const double size = std::clamp(shape.window_s * recording->rate_hz(), 16.0, 65536.0);
    analysis_ = {.size = 1 << std::lround(std::log2(size)), .pool = Pool::mean};
    analysis_.hop = analysis_.size / 2;
    const SharedGaps gaps = recording->gaps();
    for (std::size_t index = 0; index < calls.size(); ++index) {
      const SampleRange samples = samples_of(index);
      if (!samples.empty() && !gaps->covers(samples)) order_.push_back(index);
    }
    std::ranges::sort(order_, {},
                      [&](std::size_t index) { return std::pair(calls[index].channel, calls[index].box.start_s); });
  }

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {.signal = Signal::of(recording_), .samples = {0, recording_->length()}, .parts_per_thread = 2};
  }

  std::optional<CallBatch> next_part(const PartAdvice& /*advice*/) override {
    constexpr std::size_t most_calls = 32;
    if (dealt_ == order_.size()) return std::nullopt;
    const std::size_t first = dealt_;
    const Signal signal = signal_of(order_[first]);
    while (dealt_ < std::min(order_.size(), first + most_calls) && signal_of(order_[dealt_]).same_source(signal))
      ++dealt_;
    return CallBatch{{samples_of(order_[first]).begin, samples_of(order_[dealt_ - 1]).end},
                     signal,
                     std::span(order_).subspan(first, dealt_ - first)};
  }

  std::vector<CutOut> reduce(const CallBatch& batch, const FrameReader& reader) const override {
    std::vector<FrameRun> runs;
    for (const std::size_t index : batch.calls) add_runs(samples_of(index), runs);
    const std::vector<CutOutRow> rows = rows_on(batch.signal.frequencies(), analysis_.size, shape_);
    std::vector<RowLevels> levels_db(batch.calls.size());
    reader.visit_pooled_runs(batch.signal, analysis_, runs, [&](std::size_t run, const float* power) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const float sum =
            std::inner_product(rows[row].weights.begin(), rows[row].weights.end(), power + rows[row].first_bin, 0.0F);
        levels_db[run / all_columns].at(row).at(run % all_columns) =
            sum > floor_power ? 10 * std::log10(sum) : floor_db;
      }
    });
    std::vector<CutOut> cut_outs(batch.calls.size());
    std::ranges::transform(levels_db, cut_outs.begin(), cut_out_of);
    return cut_outs;
  }

  void merge(const CallBatch& batch, std::vector<CutOut>&& cut_outs) override {
    for (std::size_t place = 0; place < cut_outs.size(); ++place) {
      const std::size_t index = batch.calls[place];
      out_[index] = cut_outs[place];
      out_[index].duration_s = static_cast<float>(calls_[index].box.duration_s());
    }
  }

  double fraction_after(const CallBatch& batch, const ScanPlan& /*plan*/) const override {
    return static_cast<double>(&batch.calls.back() + 1 - order_.data()) / static_cast<double>(order_.size());
  }

 private:
  Signal signal_of(std::size_t index) const {
    return tuned_at(Signal::of(recording_, calls_[index].channel_in(*recording_)), calls_[index].box.start_s);
  }
  SampleRange samples_of(std::size_t index) const {
    return Signal::of(recording_).samples_between(calls_[index].box.start_s, calls_[index].box.end_s);
  }

  void add_runs(SampleRange call, std::vector<FrameRun>& runs) const {
    const double column_samples = static_cast<double>(call.size()) / CutOut::columns;
    const std::int64_t frames = std::max(1LL, std::llround(column_samples / static_cast<double>(analysis_.hop)));
    const std::int64_t run_samples = (frames - 1) * analysis_.hop + analysis_.size;
    // What lies beyond a gap is no context. Damage that was found meanwhile may have left the call no stretch.
    const std::vector<Range> stretches = recording_->gaps()->stretches(call, recording_->length());
    const SampleRange heard = stretches.empty() ? call : SampleRange{stretches.front().begin, stretches.back().end};
    for (int column = -context_columns; column < CutOut::columns + context_columns; ++column) {
      const std::int64_t middle = call.begin + std::llround((column + 0.5) * column_samples);
      runs.push_back({middle - run_samples / 2, frames, heard});
    }
  }

  std::shared_ptr<const Recording> recording_;
  std::span<const Detection> calls_;
  CutOutShape shape_;
  std::span<CutOut> out_;
  Analysis analysis_;
  std::vector<std::size_t> order_;  ///< Of those that have samples.
  std::size_t dealt_ = 0;
};

}  // namespace

CutOutShape CutOutShape::for_boxes(std::vector<Box> boxes) {
  std::erase_if(boxes, [](const Box& box) { return box.duration_s() <= 0; });
  if (boxes.empty()) throw UsageError("Grouping needs labels that have a length.");
  const auto percentile = [&](std::size_t percent, const auto& value_of) {
    const auto place = boxes.begin() + static_cast<std::ptrdiff_t>(boxes.size() * percent / 100);
    std::ranges::nth_element(boxes, place, {}, value_of);
    return std::invoke(value_of, *place);
  };
  CutOutShape shape{percentile(2, &Box::low_hz), percentile(98, &Box::high_hz)};
  if (shape.high_hz <= shape.low_hz) throw UsageError("Grouping needs labels that have a band.");
  constexpr double bins_in_band = 256;
  shape.window_s = std::min(bins_in_band / (shape.high_hz - shape.low_hz), percentile(50, &Box::duration_s) / 4);
  return shape;
}

void cut_out_calls(const Backends& backends, const std::shared_ptr<const Recording>& recording,
                   std::span<const Detection> calls, const CutOutShape& shape, std::span<CutOut> out,
                   const std::stop_token& stop, const Progress& progress) {
  CutOutReducer reducer(recording, calls, shape, out);
  scan(backends, reducer, stop, progress);
}

}  // namespace hopscope
